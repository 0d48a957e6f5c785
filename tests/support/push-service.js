// A push service on loopback, with the keys of one browser. It decrypts with a library that the server does not use.

import { createECDH, createPublicKey, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import ece from "http_ece";
import { until } from "./until.js";

export async function startPushService(t) {
  const [keys, auth] = [createECDH("prime256v1"), randomBytes(16).toString("base64url")];
  const p256dh = keys.generateKeys("base64url");
  const server = createServer(async (request, response) => {
    const [body, { status }] = [await buffer(request), service];
    const message = JSON.parse(ece.decrypt(body, { version: "aes128gcm", privateKey: keys, authSecret: auth }));
    service.tries.push({ status, message, body, headers: request.headers });
    if (status) response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const service = {
    /** What it answers. With none, it keeps silent. */
    status: 201,
    tries: [],
    subscription: { endpoint: `${origin}/push/${crypto.randomUUID()}`, p256dh, auth },
    next: () => until(() => service.tries.shift()),
  };
  return service;
}

/** The key and the claims in an Authorization header, if its signature holds. */
export function readVapid(authorization) {
  const [, head, claims, signature, publicKey] = authorization.match(/^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), ?k=([\w-]+)$/);
  const point = Buffer.from(publicKey, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  if (!verify("sha256", Buffer.from(`${head}.${claims}`), { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url"))) {
    throw new Error("the VAPID signature does not hold");
  }
  return { publicKey, ...JSON.parse(Buffer.from(claims, "base64url")) };
}
