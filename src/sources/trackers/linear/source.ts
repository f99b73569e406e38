// What a `build` that means Linear does: go on with the open run, or begin one.
import type { Happening } from "../../../core/events.ts";
import type { RunState } from "../../../core/state.ts";
import type { LinearProject } from "../../../core/tracker.ts";
import { addSpec } from "../../growth.ts";
import { readSourceFile } from "../../source-file.ts";
import type { Opening, TrackedSource } from "../open.ts";
import { arrive, keyOf } from "./arrival.ts";
import { type Specs, unfiled, unreadNote } from "./features.ts";
import { isNamed } from "./locate.ts";
import { MARKER } from "./marker.ts";

export async function linearSource(opening: Opening): Promise<TrackedSource> {
  const { repo, input } = opening;
  const read = (name?: string) => (name === undefined ? undefined : readSourceFile(repo.root, name));
  const specs = { spec: await read(input.spec), further: await read(input.newSpec) };
  const { project } = input;
  return {
    isFor: ({ tracker, key }) =>
      tracker?.kind === "linear" && (!project || key === keyOf(project) || isNamed(tracker, project)),
    files: [specs.spec?.name, specs.further?.name, MARKER],
    arrive: () => arrive(opening, specs),
    additions: (state) => additions(opening, specs, state),
  };
}

function additions({ input, runs }: Opening, { spec, further }: Specs, state: RunState): Happening[] {
  const file = further ?? (input.forceSpec ? spec : undefined);
  if (!file) return spec && !state.source.taken.includes(spec.hash) ? [{ type: "note", text: unreadNote(spec) }] : [];
  const { project } = state.source.tracker as LinearProject;
  const rest = unfiled(file, project, (id) => state.links.get(id)?.criterion);
  return addSpec(state, rest, { features: input.features, closed: runs.filter(({ ended }) => ended === "closed") });
}
