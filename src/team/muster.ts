// The team is read again for each sitting, so that a person can mend the manifest and resume.
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Happening } from "../core/events.ts";
import type { Choices, Limits } from "../core/limits.ts";
import type { RunState } from "../core/state.ts";
import { type Team, usualTeam } from "../core/team.ts";
import type { Config } from "../store/config/types.ts";
import { readManifest } from "./manifest.ts";

const FOLDERS = [".slipway", ".aioson/context", "."];

/** For one sitting only. */
export interface Pace {
  /** Go on through checkpoints, whatever the project's default. */
  auto?: boolean;
  /** Pause at the next checkpoint. It wins over `auto`. */
  step?: boolean;
}

export function muster(root: string, state: RunState, config: Config, { manifest }: Choices): Happening[] {
  const path = manifest ? resolve(root, manifest) : findManifest(root, state);
  const warnings: string[] = [];
  const team = path
    ? readManifest(root, path, (text) => warnings.push(text), config.provider)
    : { ...usualTeam(), enabled: config.specialists };
  const notes = [...(path ? [`The team is as in ${team.manifest}`] : []), ...warnings];
  const changed = JSON.stringify(team) !== JSON.stringify(state.team);
  if (changed && state.team.manifest && !path) notes.push(`${state.team.manifest} is gone, so the usual team goes on.`);
  return [
    ...(changed ? [{ type: "team.set", team } as const] : []),
    ...notes.map((text) => ({ type: "note", text }) as const),
  ];
}

export function stageLimits(team: Team, config: Config, { auto, step }: Pace): Pick<Limits, "maxStages" | "stepwise"> {
  const stepwise = step || (!auto && (team.mode ?? config.mode) === "step");
  return stepwise ? { maxStages: 1, stepwise } : { maxStages: team.maxCheckpoints };
}

/** The slug is the run's name or its source file's, as in `prd-{slug}.md`. */
function findManifest(root: string, { charter, source }: RunState): string | undefined {
  if (charter.errandsOnly) return undefined;
  const file = /^file:(.*)/.exec(source.key)?.[1];
  const stem = file && basename(file).replace(/\.\w+$/, "");
  const slugs = [
    charter.run,
    charter.run.replace(/-\d+$/, ""),
    ...(stem ? [stem, stem.replace(/^(prd|spec|requirements|(implementation-)?plan)-/, "")] : []),
  ];
  return slugs
    .flatMap((slug) => FOLDERS.map((folder) => join(root, folder, `agent-execution-${slug}.json`)))
    .find((path) => existsSync(path));
}
