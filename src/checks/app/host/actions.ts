import { setTimeout as sleep } from "node:timers/promises";
import type { StoryStep } from "../../../core/evidence.ts";
import { needsApp, parseRequest, scoped, subjectOf } from "../../stories/steps.ts";
import { Job } from "./job.ts";
import type { Purpose } from "./target.ts";
import type { Visit } from "./visit.ts";
import { eventually, matches } from "./wait.ts";

export type Perform = (visit: Visit, step: StoryStep) => Promise<unknown>;

/** A dev server compiles a page when it is first asked for. */
const LOAD_MS = 30_000;
const RUN_MS = 120_000;
const MAX_BODY_BYTES = 5_000_000;

async function element(visit: Visit, target: string | undefined, purpose: Purpose) {
  visit.requireTab();
  return (await eventually(visit, () => matches(visit, target?.trim() ?? "", purpose))).first();
}

export const ACTIONS: Record<Exclude<StoryStep["action"], `expect${string}`>, Perform> = {
  async goto(visit, step) {
    const url = await visit.around.app.url(subjectOf(step), "page");
    const { page } = await visit.openTab();
    const [, width, height] = /^(\d{2,4})x(\d{2,4})$/.exec(step.value?.trim() ?? "") ?? [];
    if (width) await page.setViewportSize({ width: Number(width), height: Number(height) });
    const response = await page.goto(url, { timeout: LOAD_MS });
    // A change of the fragment alone has no response.
    if (!response) return;
    const output = await response.text().catch(() => "");
    visit.reply = { from: "goto", status: response.status(), output };
  },
  click: async (visit, step) => (await element(visit, step.target, "click")).click(),
  fill: async (visit, step) => (await element(visit, step.target, "field")).fill(step.value ?? ""),
  select: async (visit, step) => (await element(visit, step.target, "field")).selectOption(step.value ?? ""),
  async check(visit, step) {
    const box = await element(visit, step.target, "field");
    // Playwright's own check fails on a box that changes only after a round trip, or that leaves the list.
    if ((await box.isChecked()) === /^(false|off|no)$/i.test(step.value ?? "")) await box.click();
  },
  async press(visit, step) {
    const { target, value } = scoped(step);
    if (target) await (await element(visit, target, "any")).press(value);
    else await visit.requireTab().page.keyboard.press(value);
  },
  request,
  run,
};

async function request(visit: Visit, step: StoryStep): Promise<void> {
  const { method, address, body, headers: given } = parseRequest(step);
  const url = await visit.around.app.url(address, "request");
  const headers = new Headers(given);
  const cookie = await visit.cookies.header(url);
  if (cookie && !headers.has("cookie")) headers.set("cookie", cookie);
  if (body && !headers.has("content-type")) {
    headers.set("content-type", /^\s*[[{]/.test(body) ? "application/json" : "application/x-www-form-urlencoded");
  }
  // A kept connection would be dead after a restart.
  headers.set("connection", "close");
  const response = await fetch(url, {
    method,
    headers,
    body,
    redirect: "manual",
    signal: AbortSignal.timeout(LOAD_MS),
  });
  await visit.cookies.keep(response.headers);
  const output = await startOfBody(response);
  visit.reply = { from: "request", status: response.status, output, headers: response.headers };
  try {
    visit.jsonBodies.push(JSON.parse(output));
  } catch {
    // Only JSON has fields for later steps.
  }
}

async function startOfBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BODY_BYTES) break;
  }
  return Buffer.concat(chunks).toString();
}

async function run(visit: Visit, step: StoryStep): Promise<void> {
  const { app, env } = visit.around;
  const APP_URL = needsApp([step]) ? (await app.url("/", "request")).slice(0, -1) : undefined;
  const input = step.target?.trim() ? (step.value ?? "") : "";
  const job = new Job(subjectOf(step), { ...env, APP_URL }, input);
  visit.jobs.push(job);
  const status = await Promise.race([job.ended, sleep(RUN_MS, undefined, { ref: false })]);
  if (status === undefined) throw new Error(`the command did not end within ${RUN_MS / 1000} s`);
  visit.reply = { from: "run", status, output: job.output };
}
