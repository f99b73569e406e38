// A person in Chromium, the real dashboard, and runs on the real runtime with a scripted model.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { isLive } from "../../src/store/runs.ts";
import { answer, say, stall } from "../../src/testing/index.ts";
import { cliProject, until } from "../support/cli.ts";
import { git } from "../support/repo.ts";
import { moduleFiles, planOf, team, writes } from "../support/team.ts";
import { byKeyboard, expectSound, inChromium, MARKUP, openPage, serve, stateIs } from "./support.ts";

/** The page starts runs in processes of their own, which a test that fails must not leave behind. */
async function liveProject(options) {
  const project = await cliProject(options);
  onTestFinished(() => project.slipway("stop").then(() => {}));
  return project;
}

inChromium("a run is followed by keyboard from its question to its close, across a restart", async () => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const project = await liveProject({
    script: team({
      product: () =>
        answer({
          size: "micro",
          criteria: [{ id: "AC-1", text: `It answers ${MARKUP}` }],
          questions: [{ question: `Which path? ${MARKUP}`, default: "/health" }],
        }),
      async developer(turn) {
        if (turn.step > 0) await held;
        const files = { ...moduleFiles("health"), "notes.html": `${MARKUP}\n` };
        return turn.step === 0 ? [say(`Writing ${MARKUP}`), writes(turn, files)].flat() : writes(turn, files);
      },
    }),
  });
  const { dir, slipway, sessions } = project;
  const first = await serve(project);
  const page = await openPage(first.url);
  const button = (name) => page.getByRole("button", { name, exact: true });
  await page.getByRole("heading", { name: "No runs yet" }).waitFor();

  expect((await slipway("build", "Add health")).exitCode).toBe(3);
  await page.getByText("needs you").waitFor();
  await expectSound(page);
  await byKeyboard(page, page.getByRole("link", { name: /Add health/ }));
  await byKeyboard(page, page.getByLabel(`Which path? ${MARKUP}`), null);
  await expectSound(page);
  await page.keyboard.type("/ping\n");

  await byKeyboard(page, button("Approve and resume"));
  expect(sessions("product").at(-1).prompt).toContain("/ping");
  await page.getByRole("region", { name: "At work" }).getByText("Lane 1").waitFor();
  await page.locator(".node", { hasText: "running" }).waitFor();
  await expectSound(page);

  first.child.kill("SIGKILL");
  await page.getByText("The dashboard is not answering").waitFor();
  expect(await isLive(dir, "add-health")).toBe(true);
  release();
  const second = await serve(project, "--port", new URL(first.url).port);
  await stateIs(page, "approved");
  expect(page.url()).toContain(second.url);
  expect((await fetch(first.url)).status).toBe(401);
  await page.getByRole("list", { name: "Cost by role" }).getByText("developer").waitFor();
  await page.locator('a.span.critical[title^="add-health"]').waitFor();

  await byKeyboard(page, page.getByRole("link", { name: "Activity", exact: true }));
  await page.getByText(`Writing ${MARKUP}`).waitFor();
  await expectSound(page);

  await byKeyboard(page, page.getByRole("link", { name: "Evidence", exact: true }));
  const criterion = page.getByRole("region", { name: "Criterion AC-1" });
  await criterion.locator(".added .hljs-keyword", { hasText: "export" }).waitFor();
  expect(await criterion.innerText()).toMatch(/proved[\s\S]*health works/);
  expect(await criterion.locator("details", { hasText: "notes.html" }).innerText()).toContain(MARKUP);
  await expectSound(page);

  await byKeyboard(page, button("Close and merge"));
  await page.keyboard.press("Escape");
  expect(existsSync(join(dir, "src/health.js"))).toBe(false);
  await page.keyboard.press("Enter");
  await byKeyboard(page, button("Merge into main"));
  await page.getByText(`Closed: main is at`).waitFor();
  await stateIs(page, "closed");
  expect(existsSync(join(dir, "src/health.js"))).toBe(true);
  expect(git(dir, "status", "--porcelain")).toBe("");
});

inChromium(
  "a run is steered: retry, note, skip, answer, pause, cap, resume after a kill, revise, discard",
  async () => {
    const project = await liveProject({
      files: { "plan.md": planOf({ "slow [status: failed]": [], curious: [] }) },
      script: team({
        developer: (turn) =>
          turn.task === "slow"
            ? stall()
            : turn.prompt.includes("Blue")
              ? stall()
              : answer({ outcome: "blocked", summary: "Unsure.", question: "Which colour?" }),
        product: () => answer({ size: "micro", criteria: [{ id: "R-1", text: "It is green." }], questions: [] }),
      }),
    });
    const { dir, slipway, events, runDir, sessions } = project;
    expect((await slipway("build", "--spec", "plan.md", "--yes", "--lanes", "2")).exitCode).toBe(3);
    const page = await openPage((await serve(project)).url);
    const press = (name) => page.getByRole("button", { name, exact: true }).last().click();
    const recorded = (type) => until(() => events().findLast((event) => event.type === type));
    await page.locator("a.run").click();

    await page.locator(".node", { hasText: "slow" }).click();
    await press("Retry and resume");
    await page.getByRole("dialog").getByText("running", { exact: true }).waitFor();
    await page.getByLabel("A note for its developer").fill("Mind the cache.");
    await press("Send note");
    expect(await recorded("task.told")).toMatchObject({ task: "slow", text: "Mind the cache." });
    await page.getByRole("heading", { name: "What it has been told" }).waitFor();
    await expectSound(page);
    await press("Skip task");
    await press("Skip");
    expect(await recorded("task.skipped")).toMatchObject({ task: "slow" });
    await page.getByRole("dialog", { name: "Skip slow" }).waitFor({ state: "detached" });
    await page.keyboard.press("Escape");

    await page.getByLabel("Which colour?").fill("Blue");
    await press("Answer and resume");
    await until(() => sessions("developer").some(({ prompt }) => prompt.includes("Blue")));
    await press("Pause");
    await stateIs(page, "paused");
    await until(async () => !(await isLive(dir, "plan")));

    await press("Raise cap");
    await page.getByLabel("Cap in dollars").fill("40");
    await press("Set cap and resume");
    await stateIs(page, "running");
    await page.getByText("of $40.00").waitFor();
    process.kill(Number(readFileSync(join(runDir(), "lock"), "utf8")), "SIGKILL");
    await page.getByRole("region", { name: "Paused" }).getByText("ended without warning").waitFor();
    await press("Resume");
    await stateIs(page, "running");
    expect(events().findLast(({ type }) => type === "sitting.started").limits.answers).toBe("defaults");

    await press("Pause");
    await stateIs(page, "paused");
    await press("Revise");
    await page.getByLabel("What should change?").fill("Make it green.");
    await press("Send and resume");
    await page.getByRole("region", { name: "The plan waits for your approval" }).getByText("It is green.").waitFor();
    await press("Pause");
    await press("Discard");
    await expectSound(page);
    await press("Discard the run");
    await stateIs(page, "discarded");
    expect(git(dir, "branch", "--list", "slipway/*")).toBe("");
  },
);

inChromium("a brief is read, sent back and approved", async () => {
  const project = await liveProject({
    files: { "notes.txt": "we want helth, and exports" },
    script: team({
      briefer: () => answer({ advice: "# Draft" }),
      "brief-refiner": ({ prompt }) =>
        answer({ advice: prompt.includes("No exports") ? "# Health alone" : `# Health and exports\n\n${MARKUP}` }),
    }),
  });
  expect((await project.slipway("brief", "notes.txt")).exitCode).toBe(3);
  const page = await openPage((await serve(project)).url);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const brief = page.getByRole("region", { name: "The brief waits for your approval" });
  await page.locator("a.run", { hasText: "needs you" }).click();
  await brief.getByText(MARKUP).waitFor();
  await expectSound(page);

  await press("Ask for changes");
  await page.getByLabel("What should change?").fill("No exports");
  await press("Send and resume");
  await brief.getByText("Health alone").waitFor();
  await press("Approve and resume");
  await page.getByRole("region", { name: "The plan waits for your approval" }).waitFor();
  expect(project.sessions("product")[0].prompt).toContain("Health alone");
});
