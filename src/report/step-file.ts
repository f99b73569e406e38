import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import type { Happening } from "../core/events.ts";
import { fenced, paragraphs } from "../core/prompt-parts.ts";
import type { RunState } from "../core/state.ts";
import { keyOf, type Step } from "../core/steps.ts";
import { slug } from "../core/text.ts";
import { describeEvent, describeStep } from "./describe.ts";

/** What a step was for and all that came of it, in a file that a person can read. */
export async function writeStepFile(dir: string, state: RunState, step: Step, results: Happening[]): Promise<void> {
  const key = keyOf(step);
  const number = String(state.running.get(key)?.number ?? 0).padStart(4, "0");
  const text = paragraphs(
    `# ${describeStep(step) ?? key}`,
    ...results.flatMap(({ type, ...details }) => [
      `## ${type}`,
      describeEvent({ type, ...details } as Happening, state),
      Object.keys(details).length > 0 &&
        fenced(stringify(details, { aliasDuplicateObjects: false, lineWidth: 110 }), "yaml"),
    ]),
  );
  await mkdir(join(dir, "steps"), { recursive: true });
  await writeFile(join(dir, "steps", `${number}-${slug(key)}.md`), `${text}\n`);
}
