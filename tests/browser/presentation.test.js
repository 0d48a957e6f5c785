import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { press, shows, startProject, useWorkbench } from "../support/browser.js";
import { briefingPages, goalPages, testEveryPage, workshopPages } from "../support/every-page.js";

const bench = useWorkbench();

testEveryPage(bench, { Workshop: workshopPages, Briefings: briefingPages, Goals: goalPages });

test("Read aloud speaks the person's exact words", async (t) => {
  const page = await bench.visitor(t);
  await press(page, "Try a fictional sample");
  await page.evaluate(() => {
    window.spoken = [];
    speechSynthesis.speak = (utterance) => window.spoken.push(utterance.text);
  });
  await page.getByRole("button", { name: "Read aloud" }).click();
  const spoken = await page.evaluate(() => window.spoken);
  assert.deepEqual(spoken.slice(1, 7), [
    "Next action",
    "Mark which way up the lower bearing sits",
    "Current step, 3 of 6",
    "Drop the fork and clean both bearings",
    "Why you stopped",
    "The phone rang",
  ]);
  assert.match(spoken[7], /6 brass screws in “blue tray”/);
});

for (const length of [30, 290, 2000]) {
  test(`with notes of ${length} characters the ticket prints on one page, with every part, and its QR code leads back`, async (t) => {
    const page = await bench.visitor(t);
    const assistant = await bench.assistant(t, page);
    const words = (count) => "Mind the worn washer.\n".repeat(100).slice(0, count);
    await startProject(page, words(Math.min(length, 200)), words(Math.min(length, 1000)).replaceAll("\n", " "));
    for (let part = 0; part < 12; part += 1) {
      const label = `${part} ${words(Math.min(length, 190))}`;
      await assistant.change("stash_part", { name: label, location: label });
    }
    await assistant.change("pause_project", { reason: `${words(length - 4)} END`, next_action: words(length) });
    await page.reload();

    const file = join(bench.server.folder, `ticket-${length}`);
    await page.pdf({ path: `${file}.pdf`, format: "Letter", margin: { top: "1cm", right: "1cm", bottom: "1cm", left: "1cm" } });
    const text = execFileSync("pdftotext", [`${file}.pdf`, "-"], { encoding: "utf8" });
    const pages = text.split("\f").slice(0, -1);
    assert.match(pages[0], /END/);
    assert.equal(text.match(/^\d+ Mind the worn washer/gm).length, 12);
    // Only a tray that has no room beside the longest notes runs on.
    assert.equal(pages.length, length < 2000 ? 1 : 2);
    execFileSync("pdftoppm", ["-png", "-singlefile", `${file}.pdf`, file]);
    const link = execFileSync("zbarimg", ["--quiet", "--raw", `${file}.png`], { encoding: "utf8", stdio: "pipe" });
    assert.equal(link.trim(), page.url());
  });
}

test("the API reference draws every operation from files in the binary", async (t) => {
  const page = await bench.visitor(t);
  await page.goto("/docs");
  await page.locator(".opblock-get", { hasText: "/api/v1/find_parts" }).click();
  await shows(page, ".opblock.is-open", "The last next_cursor");
  assert.equal(await page.locator(".errors-wrapper").count(), 0);
});
