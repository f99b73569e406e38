import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { simulatedRun, writeRun } from "../../bench/simulated-run.ts";
import { renderHtmlReport } from "../../src/dashboard/html-report.ts";
import { commit, git, makeRepo, scratch, writeFiles } from "../support/repo.ts";
import { expectSound, inChromium, MARKUP, openPage } from "./support.ts";

/** A run of 60 tasks whose first landing is a real commit, with all that should catch a person's eye. */
function eventfulRun(root, screenshots) {
  const base = git(root, "rev-parse", "HEAD");
  const landed = commit(root, { "auth.js": `// ${MARKUP}\nexport const open = true;\n`, "old.test.js": null });
  const simulated = simulatedRun("r", 60, 0);
  const [{ commit: first, task }] = simulated.find(({ type }) => type === "queue.merged").entries;
  const events = JSON.parse(
    JSON.stringify(simulated)
      .replaceAll(first, landed)
      .replaceAll(`"${"0".repeat(40)}"`, `"${base}"`),
  );
  const find = (type) => events.find((event) => event.type === type);
  events[0].charter.source.title = `Title ${MARKUP}`;
  Object.assign(find("queue.merged").entries[0], { sensitive: ["auth.js"], newDependencies: ["left-pad"] });
  find("batch.landed").evidence[task] = {
    redTests: [],
    proved: {},
    exceptions: [],
    changedTests: ["old.test.js"],
    notes: [],
  };
  const qa = events.find(({ type, role }) => type === "review.finished" && role === "qa");
  const story = {
    id: "r/AC-0",
    criterion: "AC-0",
    title: "t",
    paths: [],
    steps: [{ action: "goto", target: "/shelf" }],
  };
  Object.assign(
    qa.criteria.find(({ id }) => id === "AC-0"),
    { story, proof: { by: "story", what: story.id, commit: landed }, screenshots },
  );
  events.find(({ type, role }) => type === "review.finished" && role === "security").findings = [
    { severity: "low", title: MARKUP, detail: MARKUP },
  ];
  return events;
}

inChromium(
  "the HTML report is one file that leads from what needs an eye to stories, screenshots and diffs",
  async () => {
    const root = makeRepo({ "old.test.js": "assert(safe);\n" });
    const shots = ["screenshots/step-001.png", "../../../private.png"].map((name) => `${root}/.slipway/runs/r/${name}`);
    const dir = writeRun(root, "r", eventfulRun(root, shots));
    const file = join(scratch(), "report.html");
    writeFileSync(file, "");
    const page = await openPage(pathToFileURL(file).href);
    writeFiles(dir, {
      "screenshots/step-001.png": await page.screenshot(),
      "../../../private.png": "not for the report",
    });

    const html = await renderHtmlReport(root, "r");
    expect(html).not.toContain(btoa("not for the report"));
    expect(html).toMatch(/<noscript>[^<]*<pre>[^<]*\[proved\] AC-0: Feature 0/);
    writeFileSync(file, html);
    await page.reload();
    expect(await page.title()).toBe(`Title ${MARKUP} · Slipway`);
    const eye = page.getByRole("region", { name: "Needs your eye" });
    expect(await eye.innerText()).toMatch(/old\.test\.js[\s\S]*QA's word only[\s\S]*left-pad[\s\S]*auth\.js/);
    expect(await page.locator(".row.criterion").first().innerText()).toContain("attested");
    expect(await page.locator(".row.criterion").count()).toBeLessThan(30);

    await eye.getByRole("link", { name: "old.test.js" }).click();
    expect(await page.getByRole("dialog").locator("details").first().locator(".removed").innerText()).toContain(
      "assert(safe);",
    );
    await page.keyboard.press("Escape");

    await page.getByLabel("Find a criterion").fill("Feature 0 ");
    await page.getByRole("region", { name: "Criterion AC-0" }).getByText("goto /shelf").waitFor();
    await page.getByText("Not in this file: 1 screenshot").waitFor();
    await expectSound(page);
    await page.getByRole("button", { name: "After step 1" }).click();
    await page.waitForFunction(() => document.querySelector("dialog img")?.naturalWidth === 1280);
  },
);
