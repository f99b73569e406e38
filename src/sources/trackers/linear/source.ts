// What a `build` that means Linear does: go on with the open run, or begin one.
import type { Happening } from "../../../core/events.ts";
import type { RunState } from "../../../core/state.ts";
import type { LinearProject } from "../../../core/tracker.ts";
import { addSpec } from "../../growth.ts";
import { readSourceFile, type SourceFile } from "../../source-file.ts";
import type { Opening, TrackedSource } from "../open.ts";
import { orGiveUp } from "../patience.ts";
import { arrive, keyOf } from "./arrival.ts";
import { Board } from "./board.ts";
import { Linear } from "./client.ts";
import { type Specs, unfiled, unreadNote } from "./features.ts";
import { isNamed } from "./locate.ts";
import { MARKER } from "./marker.ts";
import { takeRewordings } from "./rewording.ts";
import { linearSettings } from "./settings.ts";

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

async function additions(opening: Opening, { spec, further }: Specs, state: RunState): Promise<Happening[]> {
  const { input, runs } = opening;
  const file = further ?? (input.forceSpec ? spec : undefined);
  if (!file) return spec && !state.source.taken.includes(spec.hash) ? [{ type: "note", text: unreadNote(spec) }] : [];
  // The command that added it also resumes the run, which must not need Linear to be up.
  const rest = state.source.taken.includes(file.hash) ? file : await newPart(opening, file, state, file === spec);
  return addSpec(state, rest, { features: input.features, closed: runs.filter(({ ended }) => ended === "closed") });
}

async function newPart(
  { repo, envFile }: Opening,
  file: SourceFile,
  state: RunState,
  isWhole: boolean,
): Promise<SourceFile> {
  const { project, meta } = state.source.tracker as LinearProject;
  const linear = new Linear(await linearSettings({ root: repo.root, envFile }));
  return orGiveUp(async () => {
    const board = new Board(linear, project, meta);
    await board.pull(true);
    const filed = await takeRewordings(linear, board, file.backlog.criteria, isWhole);
    return unfiled(file, filed, (id) => state.links.get(id)?.criterion ?? board.issues.get(id)?.key);
  });
}
