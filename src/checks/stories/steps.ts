// How a step's two fields are read. The validator and the player share this, so they cannot disagree.
import type { StoryStep } from "../../core/evidence.ts";

export const MAX_STEPS = 200;
export const UNIQUE = "{{unique}}";
export const JSON_FIELD: RegExp = /\{\{json\.([^{}\s]+)\}\}/g;

const ACTS_ON_PAGE = ["click", "fill", "select", "check", "press", "expectVisible", "expectHidden", "expectValue"];
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"];

/** For steps with one argument, which models put in either field. */
export const subjectOf = (step: StoryStep): string => (step.target?.trim() || step.value || "").trim();

/** For steps that take a value and perhaps a target: a lone target is read as the value. */
export function scoped(step: StoryStep): { target?: string; value: string } {
  const target = step.target?.trim() || undefined;
  return step.value === undefined ? { value: target ?? "" } : { target, value: step.value };
}

export const isAssertion = (step: StoryStep): boolean => step.action.startsWith("expect");

/** True for a step that leaves a status and an output to assert on. */
export const givesReply = (step: StoryStep): boolean => ["goto", "request", "run"].includes(step.action);

export function readsOpenPage(step: StoryStep): boolean {
  const readsText = step.action === "expectText" || step.action === "expectNoText";
  if (readsText) return scoped(step).target !== undefined;
  return step.action === "expectUrl" || ACTS_ON_PAGE.includes(step.action);
}

export const needsBrowser = (steps: StoryStep[]): boolean => steps.some((step) => step.action === "goto");

export function needsApp(steps: StoryStep[]): boolean {
  return steps.some((step) => givesReply(step) && (step.action !== "run" || subjectOf(step).includes("APP_URL")));
}

export function describeStep({ action, target, value }: StoryStep): string {
  const words = [action, target, value === undefined ? undefined : JSON.stringify(value)];
  return words.filter(Boolean).join(" ").replace(/\s+/g, " ").slice(0, 200);
}

/** Where an address points on the app, or undefined when it points somewhere else. */
export function appAddress(address: string): { path: string; port?: number } | undefined {
  const written = address.replace(/^\$\{?APP_URL\}?/, "").replace(/^(?=(localhost|127\.0\.0\.1):\d)/, "http://");
  const url = URL.parse(written, "http://localhost/");
  if (url?.protocol !== "http:" || !LOOPBACK.includes(url.hostname)) return undefined;
  return { path: url.pathname + url.search + url.hash, port: url.port ? Number(url.port) : undefined };
}

export interface RequestLine {
  method: string;
  address: string;
  headers: [string, string][];
  body?: string;
}

/** The target is `METHOD /path`, then a header on each further line. The value is the body. */
export function parseRequest(step: StoryStep): RequestLine {
  const [first = "", ...lines] = subjectOf(step).split("\n");
  const body = (step.target?.trim() && step.value) || undefined;
  const method = /^[a-z]+(?=\s)/i.exec(first)?.[0] ?? "";
  const headers = lines
    .filter((line) => line.trim())
    .map((line): [string, string] => {
      const [name = "", ...rest] = line.split(":");
      return [name.trim(), rest.join(":").trim()];
    });
  const address = first.slice(method.length).trim();
  return { method: method.toUpperCase() || (body ? "POST" : "GET"), address, headers, body };
}
