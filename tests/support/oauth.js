// The two halves that an OAuth client brings itself: somewhere to keep things, and somewhere to be called back.

import { once } from "node:events";
import { createServer } from "node:http";

/** Like a hosted assistant's, its callback leads on to another origin. */
export async function newProvider(t, name = "Test assistant") {
  const listener = createServer((request, response) => {
    const url = new URL(request.url, origin);
    if (url.pathname !== "/callback") return response.writeHead(200, { "content-type": "text/html" }).end("<h1>Connected</h1>");
    provider.answer = url.searchParams;
    return response.writeHead(302, { location: origin.replace("127.0.0.1", "localhost") }).end();
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close().closeAllConnections());
  const origin = `http://127.0.0.1:${listener.address().port}`;
  const kept = { issued: [], consentUrls: [] };
  const provider = {
    kept,
    redirectUrl: `${origin}/callback`,
    clientMetadata: { client_name: name, redirect_uris: [`${origin}/callback`], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.issued.at(-1),
    saveTokens: (tokens) => void kept.issued.push(tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    redirectToAuthorization: (url) => void kept.consentUrls.push(url.href),
  };
  return provider;
}

/** The address of a consent page for a newly registered client. */
export async function consentPath(page, metadata = {}, query = {}) {
  const data = { client_name: "Hosted helper", redirect_uris: ["https://assistant.example/back"], ...metadata };
  const { client_id } = await (await page.request.post("/oauth/register", { data })).json();
  const pkce = { code_challenge: "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM", code_challenge_method: "S256" };
  return `/oauth/authorize?${new URLSearchParams({ response_type: "code", client_id, ...pkce, ...query })}`;
}
