// The run's spec.md, which a person may edit.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import { paragraphs, section } from "../core/prompt-parts.ts";
import { newWork, type Spec } from "../core/work.ts";
import { hashOf } from "../store/hash.ts";
import { writeOwnFile } from "../store/own-file.ts";
import { readTextFile } from "../store/read-file.ts";
import { parseSpec, renderSpec } from "../team/spec-text.ts";
import type { RunContext } from "./context.ts";

type Place = Pick<RunContext, "state" | "dir" | "repo">;

/** Gives the file's hash. An earlier spec is kept beside it. */
export function writeSpec({ state, repo }: Place, spec: Spec): string {
  const text = renderSpec(state.source.title, spec);
  writeOwnFile(repo.root, `runs/${state.charter.run}/spec.md`, text);
  return hashOf(text);
}

/** What a person has changed in the file since Slipway last read or wrote it. */
export function specEdits({ state, dir, repo }: Place): Happening[] {
  const path = join(dir, "spec.md");
  if (!state.specHash || !existsSync(path)) return [];
  const text = readTextFile(path);
  const [hash, name] = [hashOf(text), relative(repo.root, path)];
  if (hash === state.specHash) return [];
  const earlier = state.intakes[0]?.spec;
  if (!earlier) return lateEdit(state.specInFile as Spec, text, hash);
  const spec = { ...earlier, ...parseSpec(text, state.criteria.keys()) };
  if (spec.criteria.length === 0)
    throw new UsageError(`${name} has no criteria.`, 'List them under "## Criteria", then run `slipway resume`.');
  return [
    { type: "spec.edited", spec, hash },
    { type: "note", text: "The spec was edited by hand, so it is reviewed and planned again." },
  ];
}

/** The plan is approved and may be built, so what has changed is more work, as a revision is. */
function lateEdit(earlier: Spec, text: string, hash: string): Happening[] {
  const spec = { ...earlier, ...parseSpec(text, []) };
  const [before, after] = [statementsIn(renderSpec("", earlier)), statementsIn(text)];
  const changes = paragraphs(
    section(
      "New or changed",
      after.filter((statement) => !before.includes(statement)),
    ),
    section(
      "No longer wanted, in these words",
      before.filter((statement) => !after.includes(statement)),
    ),
  );
  const seen: Happening = { type: "spec.edited", spec, hash };
  if (!changes) return [seen];
  const request = paragraphs("Bring the work in line with a person's edits to its spec.", changes);
  return [
    seen,
    { type: "work.added", work: newWork({ request, edited: true }) },
    {
      type: "note",
      text: "The spec was edited after its plan was approved, so the change is reviewed and planned as more work.",
    },
  ];
}

function statementsIn(text: string): string[] {
  const { criteria, requirements = [], edgeCases = [], risks = [] } = parseSpec(text, []);
  return [
    ...criteria.map(({ text, steps = [] }) => [text, ...steps].join(" ")),
    ...requirements,
    ...edgeCases,
    ...risks,
  ].map((statement) => statement.replace(/\s+/g, " "));
}
