import assert from "node:assert/strict";
import { test } from "node:test";
import { useWorkbench } from "../support/browser.js";
import { testEveryPage } from "../support/every-page.js";
import { overviewPages } from "../support/overview-pages.js";

const bench = useWorkbench();

testEveryPage(bench, { "the overview": overviewPages });

test("a first visit explains itself in one screen", async (t) => {
  const page = await bench.visitor(t, { viewport: { width: 1280, height: 720 } });
  const { y, height } = await page.locator("#keeping p").last().boundingBox();
  assert.ok(y + height <= 720, `it ends at ${y + height}`);
});

test("the heaviest page loads under 100 KB of compressed script and style, each cached for good", async (t) => {
  const page = await (await bench.visitor(t, { serviceWorkers: "block" })).context().newPage();
  const cache = await page.context().newCDPSession(page);
  await cache.send("Network.clearBrowserCache");
  const loaded = [];
  page.on("response", (response) => /script|stylesheet/.test(response.request().resourceType()) && loaded.push(response));
  await page.goto("/console");
  await page.locator("#device-log p").waitFor();
  let bytes = 0;
  for (const response of loaded) {
    assert.match(response.url(), /\/static\/[0-9a-f]{16}\//);
    assert.deepEqual([response.headers()["content-encoding"], response.headers()["cache-control"]], ["gzip", "public, max-age=31536000, immutable"]);
    bytes += (await response.request().sizes()).responseBodySize;
  }
  t.diagnostic(`${loaded.length} files, ${bytes} bytes`);
  assert.ok(bytes > 10_000 && bytes < 100_000, `${bytes} bytes`);
});
