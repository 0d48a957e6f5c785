// What a person would copy from a page.

import assert from "node:assert/strict";

const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

export async function setUpOn(url, cookie, client) {
  const response = await fetch(url, { headers: { cookie } });
  assert.equal(response.status, 200);
  const html = await response.text();
  const part = (name) => textOf(html, `${name}-${client.id}`);
  // Only a goal's page has a line that runs it.
  return { mcp: part("mcp"), hooks: part("hooks"), run: () => part("run") };
}

function textOf(html, id) {
  const element = html.match(new RegExp(`<(\\w+)[^>]* id="${id}"[^>]*>(.*?)</\\1>`, "s"));
  assert.ok(element, `the page has no #${id}`);
  return element[2]
    .replaceAll(/<[^>]*>/g, "")
    .replaceAll(/&(?:#(\w+)|(\w+));/g, (_, number, name) => ENTITIES[name] ?? String.fromCodePoint(Number(`0${number}`)));
}
