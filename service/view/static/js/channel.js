// JSON-RPC over postMessage, as MCP Apps speak it. A view and its host each hold one end.

export const APPS_PROTOCOL = "2026-01-26";
export const METHOD_NOT_FOUND = -32601;

/** @typedef {Record<string, (params: any) => unknown>} Methods */
/** @typedef {{ content?: { text?: string }[], structuredContent?: any, isError?: boolean }} ToolResult */

/** A refusal from a tool, whose code is a word, or an error from the other end, whose code is a number. */
export class Refused extends Error {
  /** @param {{ code?: string | number, message?: string }} refusal */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/**
 * What a tool answered. Throws if it refused.
 * @param {ToolResult} result
 * @returns {any}
 */
export function outcomeOf({ content, structuredContent, isError }) {
  const outcome = structuredContent ?? JSON.parse(content?.[0]?.text ?? "");
  if (isError) throw new Refused(outcome);
  return outcome;
}

export class Channel {
  #peer;
  #methods;
  #lastId = 0;
  /** @type {Map<number, (answer: { result?: unknown, error?: any }) => void>} */
  #waiting = new Map();

  /**
   * @param {Window} peer
   * @param {Methods} methods The requests and notifications that this end takes.
   */
  constructor(peer, methods) {
    this.#peer = peer;
    this.#methods = new Map(Object.entries({ ping: () => ({}), ...methods }));
    // A sandboxed frame has no origin to check, so the window itself is the proof.
    addEventListener("message", ({ source, data }) => {
      if (source === peer && data?.jsonrpc === "2.0") this.#receive(data);
    });
  }

  /**
   * @param {string} method
   * @param {object} params
   * @param {number} [patienceMs] Without it, waits for as long as it takes.
   * @returns {Promise<any>}
   */
  request(method, params, patienceMs) {
    const id = (this.#lastId += 1);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, error }) => (error ? reject(new Refused(error)) : resolve(result)));
      if (patienceMs) setTimeout(() => this.#receive({ id, error: { message: `${method} got no answer` } }), patienceMs);
      this.#send({ id, method, params });
    });
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  notify(method, params) {
    this.#send({ method, params });
  }

  /** @param {{ id?: any, method?: string, params?: unknown, result?: unknown, error?: unknown }} message */
  async #receive({ id, method, params, result, error }) {
    if (method === undefined) {
      this.#waiting.get(id)?.({ result, error });
      this.#waiting.delete(id);
      return;
    }
    const handler = /** @type {Methods[string] | undefined} */ (this.#methods.get(method));
    let answer;
    try {
      if (!handler) throw new Refused({ code: METHOD_NOT_FOUND, message: `There is no method ${method}.` });
      answer = { result: (await handler(params)) ?? {} };
    } catch (fault) {
      const code = fault instanceof Refused && typeof fault.code === "number" ? fault.code : -32603;
      answer = { error: { code, message: String(fault) } };
    }
    if (id !== undefined) this.#send({ id, ...answer });
  }

  /** @param {object} message */
  #send(message) {
    this.#peer.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }
}
