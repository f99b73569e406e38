import type { StoryStep } from "../../core/evidence.ts";
import { hidesStatus, runsNothing } from "./idle-command.ts";
import {
  appAddress,
  describeStep,
  givesReply,
  isAssertion,
  JSON_FIELD,
  MAX_STEPS,
  parseRequest,
  readsOpenPage,
  scoped,
  subjectOf,
} from "./steps.ts";

const WHOLE_PAGE = /^(css=)?(html|body|:root|\*|document|html\s*>?\s*body|#root|#app|#__next|div)$/i;
const NEEDS_TARGET = ["click", "fill", "select", "check", "expectValue"];
const NEEDS_VALUE = ["fill", "select", "expectValue"];

/** Why these steps cannot be kept as a story, in words for whoever wrote them. */
export function storyProblem(steps: StoryStep[]): string | undefined {
  if (steps.length === 0) return "The story has no steps.";
  const malformed = stepsProblem(steps);
  if (malformed) return malformed;
  let source: StoryStep | undefined;
  let hasPage = false;
  let proves = false;
  let weakness: string | undefined;
  for (const [index, step] of steps.entries()) {
    if (givesReply(step)) source = step;
    hasPage ||= step.action === "goto";
    if (readsOpenPage(step) && !hasPage) return at(index, step, "needs a page: put a goto step before it");
    if (!isAssertion(step)) continue;
    if (!source) return at(index, step, "has nothing to look at: put a goto, request or run step before it");
    const readsPage = hasPage && step.action !== "expectStatus" && step.action !== "expectOutput";
    const reason = whyCertain(step, readsPage ? undefined : source);
    if (reason) weakness ??= at(index, step, `cannot fail: ${reason}`);
    else proves = true;
  }
  if (proves) return undefined;
  return weakness ?? "The story has no assertion: add an expect step that fails when the feature is broken.";
}

/** The first step that cannot be played at all, whatever came before it. */
export function stepsProblem(steps: StoryStep[]): string | undefined {
  if (steps.length > MAX_STEPS) return `The story has ${steps.length} steps; the limit is ${MAX_STEPS}.`;
  for (const [index, step] of steps.entries()) {
    const fault = faultOf(step);
    if (fault) return at(index, step, fault);
  }
  return undefined;
}

const at = (index: number, step: StoryStep, fault: string) => `Step ${index + 1} (${describeStep(step)}) ${fault}.`;

function faultOf(step: StoryStep): string | undefined {
  const { action } = step;
  if (NEEDS_TARGET.includes(action) && !step.target?.trim()) return "needs a target";
  if (NEEDS_VALUE.includes(action) && step.value === undefined) return "needs a value";
  if (/Text$|Output$/.test(action) && !scoped(step).value.trim()) return "cannot fail: its text is empty";
  if (!subjectOf(step)) return action === "press" || action === "expectStatus" ? "needs a value" : "needs a target";
  if (action === "expectStatus" && !/^\d{1,3}$/.test(scoped(step).value.trim())) return "needs a number as its value";
  if (action === "goto" || action === "request" || action === "expectUrl") {
    const address = action === "request" ? parseRequest(step).address : subjectOf(step);
    if (!appAddress(address)) return "leaves the app: give a path, such as /login";
  }
  return undefined;
}

function whyCertain(step: StoryStep, source: StoryStep | undefined): string | undefined {
  if (source?.action === "run" && runsNothing(subjectOf(source))) return "its command runs nothing of the project";
  if (source?.action === "run" && step.action === "expectStatus" && hidesStatus(subjectOf(source))) {
    return "its command ends in a way that hides the exit code";
  }
  if (step.action === "expectVisible" && WHOLE_PAGE.test(subjectOf(step))) return "every page has that element";
  if (step.action === "expectUrl" && /^[/*]*\*[/*]*$/.test(subjectOf(step))) return "every address matches";
  const { value } = scoped(step);
  if (step.action === "expectOutput" && !value.replace(JSON_FIELD, "").trim()) return "it compares a reply with itself";
  return undefined;
}
