// The real view under the official AppBridge, against the real server, with a scripted model.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import axe from "axe-core";
import { showApp } from "../support/app-host.js";
import { press, shows, useWorkbench } from "../support/browser.js";
import { startGoal } from "../support/goals.js";

const bench = useWorkbench();
const START = "ui_goal_phase_start_v055";

/** A goal with one phase open, its owner's page, and a way to open views of it. */
async function setUp(t, start) {
  const page = await bench.visitor(t);
  const assistant = await bench.assistant(t, page);
  const model = await startGoal(assistant.call, start);
  await model.write("commit", { title: "Shelves" });
  async function open(options, input = model.input) {
    const view = await showApp(page.context(), assistant, START, input, options);
    return Object.assign(view, {
      message: async (count) => (await view.until("ui/message", count)).params.content[0].text,
      says: (text) => shows(view.frame, "main", text),
      /** Lets it look at the goal twice more, which is time enough to send anything that it would. */
      async lookTwice() {
        for (const count of [1, 2].map((more) => view.all("resume_acquire").length + more)) {
          await view.focus();
          await view.until("resume_acquire", count);
        }
      },
    });
  }
  return { page, model, open };
}

/** A hook that holds its step for good, and a promise that the view has got there. */
function trap({ afterTheCall = false } = {}) {
  const { promise, resolve } = Promise.withResolvers();
  async function hook(usual) {
    if (afterTheCall) await usual();
    resolve();
    return new Promise(() => {});
  }
  return [hook, promise];
}

function failingOnce({ afterTheCall = false } = {}) {
  let hasFailed = false;
  return async (usual) => {
    if (hasFailed) return usual();
    hasFailed = true;
    if (afterTheCall) await usual();
    throw new Error("the connection dropped");
  };
}

describe("the goal's view", { concurrency: 3 }, () => {
  test("carries a goal from start to finish with exactly one message for each wake", async (t) => {
    const { model, open } = await setUp(t);
    const view = await open();
    await view.until("resume_acquire");
    await model.write("checkpoint", { summary: "One is up" });
    const yielded = await model.write("yield", { summary: "Two are up" });
    assert.match(yielded.next.advice, /^End your turn now/);

    await view.until("resume_ack");
    const steps = view.log.map(({ step }) => step).filter((step, index, all) => step !== all[index - 1]);
    assert.deepEqual(steps.slice(0, 6), ["controller_attach", "resume_acquire", "ui/update-model-context", "resume_prepare", "ui/message", "resume_ack"]);
    assert.match(view.all("ui/update-model-context")[0].params.content[0].text, /"last_checkpoint":"Two are up"/);
    await view.lookTwice();
    assert.equal((await model.state()).wake.state, "delivered");

    const continued = await model.wakeTo(await view.message(1));
    assert.deepEqual([continued.goal.turn, continued.goal.phases], [2, yielded.goal.phases]);
    await model.write("complete", { evidence: "A photo of three" });
    assert.match(await view.message(2), /you completed a phase/);
    await model.wakeTo(await view.message(2));
    await model.write("finish", { evidence: "The floor is clear" });

    await view.says("The assistant finished this goal");
    assert.equal(view.all("ui/message").length, 2);
    await view.frame.getByRole("button", { name: "Open the goal's page" }).click();
    assert.equal((await view.until("ui/open-link")).params.url, model.goal.url);
  });

  test("fences the older of two, which still follows the goal", async (t) => {
    const { model, open } = await setUp(t);
    const older = await open();
    await older.until("resume_acquire");
    const newer = await open();
    await newer.until("resume_acquire");
    await model.write("yield", { summary: "Two are up" });

    await model.wakeTo(await newer.message(1));
    await older.says("A newer view is in charge");
    await older.focus();
    assert.match((await older.until("controller_attach", 2)).result.content[0].text, /stale_controller/);
    await older.says("Turn 2");
    assert.deepEqual([older, newer].map((view) => view.all("ui/message").length), [0, 1]);
  });

  test("fences an older view that already holds the wake", async (t) => {
    const { model, open } = await setUp(t);
    await model.write("yield", { summary: "Two are up" });
    const [atFence, replaced] = [Promise.withResolvers(), Promise.withResolvers()];
    const older = await open({ hooks: { resume_prepare: (usual) => (atFence.resolve(), replaced.promise.then(usual)) } });
    await atFence.promise;
    const newer = await open();
    await newer.until("controller_attach");
    replaced.resolve();

    await older.says("A newer view is in charge");
    await newer.until("resume_ack");
    assert.deepEqual([older, newer].map((view) => view.all("ui/message").length), [0, 1]);
  });

  test("that dies before the fence leaves the wake to its successor", async (t) => {
    const { model, open } = await setUp(t);
    const [hook, trapped] = trap();
    const first = await open({ hooks: { resume_prepare: hook } });
    const { wake } = (await model.write("yield", { summary: "Two are up" })).goal;
    await trapped;
    await first.page.close();
    assert.equal((await model.state()).wake.state, "leased");

    const second = await open();
    assert.match(await second.message(1), new RegExp(wake.id));
    assert.equal(first.all("ui/message").length, 0);
  });

  test("that dies after the fence is not made up for, and the page offers Nudge again", async (t) => {
    const { page, model, open } = await setUp(t);
    const [hook, trapped] = trap({ afterTheCall: true });
    const first = await open({ hooks: { resume_prepare: hook } });
    const lost = (await model.write("yield", { summary: "Two are up" })).goal.wake;
    await trapped;
    await first.page.close();

    const second = await open();
    await second.says("The message may not have arrived");
    await second.lookTwice();
    assert.deepEqual([second.all("resume_prepare"), second.all("ui/message")], [[], []]);

    await page.goto(model.goal.url);
    await shows(page, "#wake", "The message may not have arrived");
    await press(page, "Nudge again");
    assert.doesNotMatch(await second.message(1), new RegExp(lost.id));
    await model.wakeTo(await second.message(1));
    await shows(page, "#ticket", "turn 2");
  });

  test("sends nothing when the reply to its prepare is lost", async (t) => {
    const { model, open } = await setUp(t);
    const view = await open({ hooks: { resume_prepare: failingOnce({ afterTheCall: true }) } });
    await model.write("yield", { summary: "Two are up" });
    await view.says("Carryover is not answering");
    await view.lookTwice();

    await view.says("The message may not have arrived");
    assert.deepEqual([view.all("ui/message"), (await model.state()).wake.state], [[], "dispatching"]);
  });

  test("tries again whatever failed before the fence, and a lost acknowledgement", async (t) => {
    const { model, open } = await setUp(t);
    const steps = ["controller_attach", "ui/update-model-context", "resume_prepare", "resume_ack"];
    const view = await open({ hooks: Object.fromEntries(steps.map((step) => [step, failingOnce()])) });
    await model.write("yield", { summary: "Two are up" });
    await view.until("resume_prepare");
    await view.until("resume_ack");
    assert.deepEqual([view.all("ui/message").length, (await model.state()).wake.state], [1, "delivered"]);
  });

  test("takes a consume that arrives before its acknowledgement", async (t) => {
    const { model, open } = await setUp(t);
    const view = await open({ hooks: { "ui/message": (usual, { content }) => model.wakeTo(content[0].text).then(usual) } });
    await model.write("yield", { summary: "Two are up" });

    const { goal } = (await view.until("resume_ack")).result.structuredContent;
    assert.deepEqual([goal.turn, goal.wake], [2, undefined]);
    await view.lookTwice();
    assert.equal(view.all("ui/message").length, 1);
  });

  test("wakes a vanished model, in a host that takes no context", async (t) => {
    const { model, open } = await setUp(t, { recovery_seconds: 2 });
    const view = await open({ takesContext: false });
    const { id } = model.goal.phases[0];
    assert.match(await view.message(1), /nothing was heard/);
    assert.deepEqual((await model.wakeTo(await view.message(1))).goal.phases.map((phase) => [phase.id, phase.status]), [[id, "open"]]);
  });

  test("shows the message when the chat turns it down, and claims no delivery", async (t) => {
    const { model, open } = await setUp(t);
    const view = await open({ hooks: { "ui/message": (usual) => usual().then(() => ({ isError: true })) } });
    await model.write("yield", { summary: "Two are up" });
    await view.says("You can send it yourself");
    await view.lookTwice();
    assert.deepEqual([view.all("ui/message").length, (await model.state()).wake.state], [1, "dispatching"]);
    assert.equal((await model.wakeTo(await view.frame.locator("#words").innerText())).goal.turn, 2);
  });

  test("says to press Enter when the chat takes the message and nothing comes of it", async (t) => {
    const { model, open } = await setUp(t);
    const view = await open();
    await model.write("yield", { summary: "Two are up" });
    await view.says("Told the assistant to carry on");
    await view.page.clock.setFixedTime(Date.now() + 60_000);
    await view.lookTwice();
    await view.says("Press Enter if it is in your message box");
    assert.equal(await view.frame.locator("#words").innerText(), await view.message(1));
  });

  test("when torn down, stops short of the fence or else sends first", async (t) => {
    const { model, open } = await setUp(t);
    await model.write("yield", { summary: "Two are up" });
    const tearDown = (view) => view.page.evaluate(() => window.bridge.teardownResource({}));
    const early = await open();
    await early.until("resume_acquire");
    await tearDown(early);

    const [atFence, asked] = [Promise.withResolvers(), Promise.withResolvers()];
    const late = await open({ hooks: { resume_prepare: (usual) => (atFence.resolve(), asked.promise.then(usual)) } });
    await atFence.promise;
    const gone = tearDown(late).then(() => late.page.evaluate(() => document.querySelector("iframe").remove()));
    await late.page.evaluate(() => new Promise(requestAnimationFrame));
    asked.resolve();
    await gone;
    await late.until("ui/message");
    assert.deepEqual(early.all("resume_prepare"), []);
  });

  test("of a refused start takes charge of nothing", async (t) => {
    const { model, open } = await setUp(t);
    const view = await open({}, { ...model.input, goal: "Something else" });
    await view.says("The goal was not started");
    assert.deepEqual(view.log, []);
  });

  for (const theme of ["light", "dark"]) {
    test(`keeps markup as text, fits 320 pixels and passes axe-core in ${theme} colours`, async (t) => {
      const markup = `<img src=x id=planted>${"W".repeat(150)}`;
      const { model, open } = await setUp(t, { goal: markup });
      await model.write("complete", { evidence: markup });
      await model.write("commit", { title: markup });
      await model.write("yield", { summary: markup, question: markup });
      const view = await open({ theme });
      await view.page.setViewportSize({ width: 320, height: 700 });
      await view.says("The assistant has a question");

      const frame = view.page.frames()[1];
      await frame.evaluate(axe.source);
      const found = await frame.evaluate(async () => ({
        planted: document.querySelectorAll("#planted").length,
        overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
        scheme: getComputedStyle(document.documentElement).colorScheme,
        violations: (await window.axe.run()).violations.map(({ id }) => id),
      }));
      assert.deepEqual(found, { planted: 0, overflow: 0, scheme: theme, violations: [] });
    });
  }

  test("runs the sample in the workbench, where a script yields, vanishes once and finishes", async (t) => {
    const page = await bench.visitor(t);
    page.setDefaultTimeout(60_000);
    await press(page, "Watch a fictional goal");
    await shows(page, "#ticket", "Finished, with evidence");
    await shows(page, "#ticket", "2 of 2 done");
    await shows(page.frameLocator("#stage iframe"), "main", "Fictional sample · Finished");

    const reasons = await page.locator('#stage-chat [data-from="View"]').allInnerTexts();
    assert.deepEqual(reasons.map((text) => text.match(/yielded|completed a phase|nothing was heard/)[0]), ["yielded", "completed a phase", "nothing was heard", "completed a phase"]);
    assert.deepEqual(await page.locator("#phases .tag").allInnerTexts(), ["Claimed", "Claimed"]);
    await page.getByRole("link", { name: "Whole timeline" }).click();
    await shows(page, ".timeline", "Watchdog, automatically");
    assert.equal(await page.getByText("A view in the chat took charge").count(), 1, "live updates reloaded the frame");
  });

  test("lets the sample carry on after the person has left it in mid-turn and come Back", async (t) => {
    const page = await bench.visitor(t);
    page.setDefaultTimeout(60_000);
    await press(page, "Watch a fictional goal");
    await shows(page, "#stage-chat", "you yielded");
    await page.goto("/inbox");
    await page.goBack();
    await shows(page, "#stage-chat", "I take the goal up where it was left");
    await shows(page, "#ticket", "1 of 2 done");
  });
});
