// How each real client is pointed at a scripted model, and run without a person. The set-up for Carryover comes from its pages.

import { anthropic } from "./formats/anthropic.js";
import { gemini } from "./formats/gemini.js";
import { openai } from "./formats/openai.js";

/** For a client that will not ask anything without one. Each of `answers` is typed once the screen has shown its words. */
function inATerminal(lines, answers) {
  const typing = answers.map(([words, keys]) => `until grep -qsi '${words}' ../screen; do sleep 0.2; done; sleep 1; printf '${keys}';`);
  return `(${typing.join(" ")}) | TERM=xterm script --quiet --flush --return --command 'stty cols 200 rows 50; ${lines}' ../screen`;
}

export const CLIENTS = [
  {
    id: "claude-code",
    format: anthropic,
    hooksFile: ".claude/settings.local.json",
    command: "claude -p --allowedTools mcp__carryover",
    signingIn: (lines) => inATerminal(lines, [["authenticated with", ""]]),
    environment: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "made-up", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" }),
    homeFiles: () => ({}),
    // Words from its request for a summary.
    compactsWith: /Respond with TEXT ONLY/,
  },
  {
    id: "codex",
    format: openai,
    hooksFile: ".codex/hooks.json",
    // The first two flags stand for the dialogs in which a person trusts the project and its hooks.
    command: "codex exec --trust --dangerously-bypass-hook-trust -c mcp_servers.carryover.default_tools_approval_mode=approve",
    // Left to itself it names a document on its maker's site, which the server cannot reach from here.
    signingIn: (lines) => `${lines} --oauth-client-registration dcr`,
    environment: () => ({ MODEL_KEY: "made-up" }),
    homeFiles: (url) => ({
      ".codex/config.toml": `
        model = "scripted"
        model_provider = "scripted"
        model_context_window = 200000
        # With no network, these two hold each run up for five seconds.
        features.plugins = false
        analytics.enabled = false

        [model_providers.scripted]
        name = "Scripted"
        base_url = "${url}/v1"
        wire_api = "responses"
        env_key = "MODEL_KEY"
      `,
    }),
    compactsWith: /CONTEXT CHECKPOINT COMPACTION/,
  },
  {
    id: "gemini",
    format: gemini,
    hooksFile: ".gemini/settings.json",
    command: "gemini",
    commandAllowingTools: "gemini --allowed-tools mcp_carryover_search,mcp_carryover_get_photo",
    signingIn: (lines) => inATerminal(`${lines} && gemini`, [["Type your message", "/mcp auth carryover"], ["auth carryover", "\\r"], ["want to continue", "\\r"], ["successfully", "\\003\\003"]]),
    environment: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "made-up" }),
    homeFiles: (url, project) => ({
      ".gemini/trustedFolders.json": JSON.stringify({ [project]: "TRUST_FOLDER" }),
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        // Unless a model is named, it asks one which to use.
        model: { name: "gemini-2.5-pro" },
        privacy: { usageStatisticsEnabled: false },
      }),
    }),
  },
];
