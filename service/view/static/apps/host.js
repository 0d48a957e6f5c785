// The chat host, as a view sees it.

import { APPS_PROTOCOL, Channel, outcomeOf } from "../js/channel.js";

const PATIENCE_MS = 15_000;

/** @param {{ theme?: string } | undefined} context */
function adopt(context) {
  if (context?.theme) document.documentElement.style.colorScheme = context.theme;
}

export class Host {
  #channel;

  /**
   * @param {object} listeners
   * @param {(result: import("../js/channel.js").ToolResult) => void} listeners.onResult Of the call that opened the view.
   * @param {() => void} listeners.onCancel That call was cancelled.
   * @param {() => Promise<void>} listeners.onTeardown The host waits for this before it removes the view.
   */
  constructor({ onResult, onCancel, onTeardown }) {
    this.#channel = new Channel(parent, {
      "ui/notifications/tool-result": onResult,
      "ui/notifications/tool-cancelled": onCancel,
      "ui/notifications/host-context-changed": adopt,
      "ui/resource-teardown": onTeardown,
    });
  }

  /**
   * @param {string} name
   * @returns {Promise<void>}
   */
  async connect(name) {
    const hello = { appInfo: { name, version: "1" }, appCapabilities: {}, protocolVersion: APPS_PROTOCOL };
    adopt((await this.#channel.request("ui/initialize", hello)).hostContext);
    this.#channel.notify("ui/notifications/initialized", {});
    new ResizeObserver(() => {
      const height = Math.ceil(document.body.getBoundingClientRect().height);
      this.#channel.notify("ui/notifications/size-changed", { height });
    }).observe(document.body);
  }

  /**
   * @param {string} name
   * @param {object} input
   * @returns {Promise<any>}
   */
  async callTool(name, input) {
    return outcomeOf(await this.#channel.request("tools/call", { name, arguments: input }, PATIENCE_MS));
  }

  /**
   * Sets what the model will know of this view in its next turn.
   * @param {string} text
   * @returns {Promise<void>}
   */
  async updateModelContext(text) {
    await this.#channel.request("ui/update-model-context", { content: [{ type: "text", text }] }, PATIENCE_MS);
  }

  /**
   * Posts in the chat. The host may ask the person first, so there is no time limit.
   * @param {string} text
   * @returns {Promise<void>}
   */
  async sendMessage(text) {
    const result = await this.#channel.request("ui/message", { role: "user", content: [{ type: "text", text }] });
    if (result?.isError) throw new Error("the host turned the message down");
  }

  /**
   * @param {string} url
   * @returns {Promise<void>}
   */
  async openLink(url) {
    const result = await this.#channel.request("ui/open-link", { url });
    if (result?.isError) throw new Error("the host turned the link down");
  }
}
