// The run's spec.md, which a person may edit until the plan is approved.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { UsageError } from "../core/errors.ts";
import type { Happening, Spec } from "../core/events.ts";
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
  if (!earlier) {
    const late = `${name} was edited after its plan was approved, which changes nothing. Edit plan.md, or use \`slipway revise\`.`;
    return [
      { type: "spec.edited", hash },
      { type: "note", text: late },
    ];
  }
  const spec = { ...earlier, ...parseSpec(text, state.criteria.keys()) };
  if (spec.criteria.length === 0)
    throw new UsageError(`${name} has no criteria.`, 'List them under "## Criteria", then run `slipway resume`.');
  return [
    { type: "spec.edited", spec, hash },
    { type: "note", text: "The spec was edited by hand, so it is reviewed and planned again." },
  ];
}
