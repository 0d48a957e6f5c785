// A TCP proxy on the loopback interface that can cut its connections, now or at a chosen moment.

import { once } from "node:events";
import { connect, createServer } from "node:net";

export class Proxy {
  /** Says of a caller's bytes whether to deliver them and then cut the connection in place of the answer. */
  losesAnswerTo = () => false;

  #links = new Set();
  #server;

  static async start(targetPort) {
    const proxy = new Proxy();
    proxy.#server = createServer({ noDelay: true }, (caller) => proxy.#link(caller, targetPort));
    await once(proxy.#server.listen(0, "127.0.0.1"), "listening");
    proxy.port = proxy.#server.address().port;
    return proxy;
  }

  #link(caller, port) {
    const target = connect({ host: "127.0.0.1", port, noDelay: true });
    const cut = () => {
      this.#links.delete(cut);
      caller.destroy();
      target.destroy();
    };
    this.#links.add(cut);

    let isDoomed = false;
    caller.on("data", (bytes) => {
      isDoomed ||= this.losesAnswerTo(bytes);
      target.write(bytes);
    });
    target.on("data", (bytes) => (isDoomed ? cut() : caller.write(bytes)));
    caller.on("error", cut).on("close", cut);
    target.on("error", cut).on("end", () => caller.end());
  }

  /** Returns how many connections there were. */
  cutAll() {
    const links = [...this.#links];
    for (const cut of links) cut();
    return links.length;
  }

  stop() {
    this.#server.close();
    this.cutAll();
  }
}
