// What a person would copy from a page.

import assert from "node:assert/strict";

const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

export function setUpOn(html, client) {
  const part = (name) => textOf(html, `${name}-${client.id}`);
  // Only a goal's page has a line that runs it.
  return { mcp: part("mcp"), hooks: part("hooks"), run: () => part("run") };
}

export function textOf(html, id) {
  const element = html.match(new RegExp(`<(\\w+)[^>]* id="${id}"[^>]*>(.*?)</\\1>`, "s"));
  assert.ok(element, `the page has no #${id}`);
  return element[2]
    .replaceAll(/<[^>]*>/g, "")
    .replaceAll(/&(?:#(\w+)|(\w+));/g, (_, number, name) => ENTITIES[name] ?? String.fromCodePoint(Number(`0${number}`)));
}

/** What its form would send untouched. */
export function fieldsOf(html) {
  const given = [...html.matchAll(/<input type="(\w+)" name="(\w+)" value="([^"]*)"( checked)?/g)];
  return new URLSearchParams(given.flatMap(([, type, name, value, checked]) => (type === "hidden" || checked ? [[name, value]] : [])));
}
