// A real SMTP server on loopback, which keeps what it is sent.

import { spawn } from "node:child_process";
import { freePort } from "./postgres.js";
import { until } from "./until.js";

export async function startMailpit() {
  const [web, smtp] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const flags = ["--listen", web, "--smtp", smtp, "--disable-version-check", "--smtp-disable-rdns", "--enable-chaos", "--quiet"];
  const child = spawn("mailpit", flags, { stdio: ["ignore", "ignore", "inherit"] });
  const api = async (path, options) => (await fetch(`http://${web}/api/v1/${path}`, options)).json();
  await until(() => api("messages").catch(() => null));
  const read = new Set();
  const unread = async () => (await api("messages")).messages.filter(({ ID }) => !read.has(ID));
  return {
    settings: { CARRYOVER_SMTP_URL: `smtp://${smtp}`, CARRYOVER_MAIL_FROM: "Carryover <carryover@example.com>" },
    unread,

    /** Waits for the oldest mail that has not been read. */
    async next() {
      const { ID } = await until(async () => (await unread()).at(-1));
      read.add(ID);
      return { ...(await api(`message/${ID}`)), headers: await api(`message/${ID}/headers`) };
    },

    /** Answers every recipient with that code, or with none takes mail again. */
    refuse: (code) => api("chaos", { method: "PUT", body: JSON.stringify({ Recipient: { ErrorCode: code ?? 451, Probability: code ? 100 : 0 } }) }),
    signal: (name) => child.kill(name),
  };
}

/** The link in a mail that ends in that word. */
export function linkIn(mail, action) {
  return mail.Text.match(new RegExp(`http\\S+/${action}`))[0];
}
