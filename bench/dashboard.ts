// How fast a very large run opens in the dashboard, and how smooth it stays: npx tsx bench/dashboard.ts [tasks]
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import type { Page } from "playwright-core";
import type { Event } from "../src/core/events.ts";
import { FollowedRun } from "../src/dashboard/followed-run.ts";
import { hashOf } from "../src/store/hash.ts";
import { journalPath, lockPath } from "../src/store/journal-reader.ts";
import { tryLockFile } from "../src/store/lock.ts";
import { projectRoot } from "../src/store/runs.ts";
import { launchChromium, linkOf } from "../test/support/browser.ts";
import { pageTime } from "./page-time.ts";
import { lines, simulatedRun, USUAL_TURNS, writeRun } from "./simulated-run.ts";

const TASKS = Number(process.argv[2] ?? 2_000);
const LAUNCHES = 3;
const FRAMES = 120;
/** Held back, and then written while the page is scrolled. */
const LIVE_SHARE = 0.04;

const packageRoot = join(import.meta.dirname, "..");
await execa(process.execPath, [join(packageRoot, "scripts/build.mjs")], { stdio: "inherit" });
const scratch = mkdtempSync(join(tmpdir(), "slipway-bench-"));
await execa("git", ["init", "-q", scratch]);
const root = projectRoot(scratch);
const events = simulatedRun("large", TASKS, USUAL_TURNS);
const held = events.splice(-Math.ceil(events.length * LIVE_SHARE));
// As if the run had got here just now.
const shift = Date.now() - (events.at(-1) as Event).at;
for (const event of [...events, ...held]) event.at += shift;
const dir = writeRun(root, "large", events);
const lock = await tryLockFile(lockPath(dir));
const browser = await launchChromium();

try {
  console.log(`${TASKS} tasks, ${events.length} events; ${cpus().length} cores, load ${loadavg()[0]?.toFixed(1)}`);
  const before = process.cpuUsage();
  await new FollowedRun(root, "large").read();
  const { user, system } = process.cpuUsage(before);
  console.log(`processor time to read the journal: ${ms((user + system) / 1000)}`);
  const opens: number[] = [];
  for (let launch = 1; launch <= LAUNCHES; launch += 1) {
    await withDashboard(async (url, page) => {
      opens.push(await timed(() => open(page, url)));
      if (launch < LAUNCHES) return;
      console.log(`first open, with the journal unread: ${opens.map(ms).join(", ")}`);
      await page.goto("about:blank");
      const busy = await pageTime(page);
      const again = await timed(() => open(page, url));
      console.log(`open again: ${ms(again)}, with ${ms(await busy())} of the page's processor time`);
      await tour(page);
    });
  }
} finally {
  await browser.close();
  lock.release();
  rmSync(scratch, { recursive: true, force: true });
}

async function withDashboard(use: (url: string, page: Page) => Promise<void>): Promise<void> {
  const flags = ["dashboard", "--no-open", "--port", "0", "--json", "-C", root];
  const env = { XDG_STATE_HOME: join(scratch, "state") };
  const server = execa(process.execPath, [join(packageRoot, "dist/cli/main.js"), ...flags], { env, reject: false });
  const link = linkOf(server);
  const page = await browser.newPage({ viewport: { width: 1280, height: 1900 } });
  try {
    await use(`${await link}#project=${hashOf(root).slice(0, 8)}&run=large`, page);
  } finally {
    await page.close();
    server.kill();
    await server;
  }
}

async function open(page: Page, url: string): Promise<void> {
  await page.goto(url, { waitUntil: "commit" });
  await page.waitForFunction(() => document.querySelector(".node") && document.querySelector(".slivers"));
}

async function tour(page: Page): Promise<void> {
  const writer = setInterval(() => appendFileSync(journalPath(dir), lines(held.splice(0, 10))), 100);
  try {
    console.log("While 100 events a second arrive:");
    console.log(`  graph: ${await scrolled(page, ".graph")}`);
    for (const tab of ["tasks", "evidence"]) {
      const shown = await timed(async () => {
        await page.evaluate(`document.querySelector('.tabs a[href*=${tab}]').click()`);
        await page.waitForFunction(
          (row) => document.querySelector(row),
          tab === "tasks" ? ".row.task" : ".row.criterion",
        );
      });
      console.log(`  ${tab}: opens in ${ms(shown)}; ${await scrolled(page, ".windowed")}`);
    }
  } finally {
    clearInterval(writer);
  }
}

/** Scrolls by 100 pixels in each frame. */
async function scrolled(page: Page, selector: string): Promise<string> {
  const busy = await pageTime(page);
  const [gaps, elements] = await page.evaluate(
    async ([selector, frames]) => {
      const box = document.querySelector(selector) as Element;
      const times: number[] = [];
      box.scrollTo(0, 0);
      while (times.length <= frames) {
        box.scrollBy(100, 100);
        times.push(await new Promise(requestAnimationFrame));
      }
      return [
        times.slice(1).map((time, n) => time - (times[n] as number)),
        document.querySelectorAll("*").length,
      ] as const;
    },
    [selector, FRAMES] as const,
  );
  const at = (share: number): string => ms(gaps.toSorted((a, b) => a - b)[Math.ceil(share * FRAMES) - 1] as number);
  return `frames while scrolling: median ${at(0.5)}, 95th percentile ${at(0.95)}, worst ${at(1)}; ${ms((await busy()) / FRAMES)} of processor time each; ${elements} elements`;
}

async function timed(work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function ms(time: number): string {
  return `${Math.round(time)} ms`;
}
