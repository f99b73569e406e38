// An errand is one advisory session, whose answer the engine writes to a file.
import { UsageError } from "./errors.ts";
import type { Handlers, RunState } from "./state.ts";
import type { Step } from "./steps.ts";
import { some } from "./text.ts";

export interface Errand {
  /** Unique in its run. Adding it again asks again. */
  id: string;
  role: string;
  prompt: string;
  /** Relative to `.slipway/`. A file that is there already is kept beside it. */
  file: string;
  /** Written above the answer. */
  heading?: string;
  /** Earlier errands that it waits for, and whose files it is shown. */
  after?: string[];
  /** Every later role of the run is shown its answer. */
  dossier?: boolean;
}

export interface ErrandState {
  errand: Errand;
  /** The role's typed answer, and the file that was made of it. */
  result?: { answer: unknown; text: string };
}

export const errandHandlers: Handlers = {
  "errands.added"(state, { errands }) {
    for (const errand of errands) {
      state.errands.set(errand.id, { errand });
      state.openErrands.add(errand.id);
      state.failures.delete(`errand:${errand.id}`);
    }
  },
  "errand.done"(state, { id, answer, text }) {
    Object.assign(state.errands.get(id) ?? {}, { result: { answer, text } });
    state.openErrands.delete(id);
  },
  "run.finished"(state) {
    if (state.charter.errandsOnly) state.ended = "done";
  },
};

export function errandSteps({ errands, openErrands }: RunState): Step[] {
  return [...openErrands].flatMap((id): Step[] => {
    const { role, after = [] } = (errands.get(id) as ErrandState).errand;
    return after.some((other) => openErrands.has(other)) ? [] : [{ kind: "errand", id, role }];
  });
}

/** Advice that never came holds back no run that builds. */
export function errandReasons({ charter, openErrands }: RunState): string[] {
  return charter.errandsOnly && openErrands.size > 0 ? [`Not answered: ${some([...openErrands])}.`] : [];
}

export function requireSound(errands: Errand[], roles: RunState["charter"]["roles"]): void {
  const advisers = Object.keys(roles).filter((name) => !["work", "qa"].includes(roles[name]?.output ?? ""));
  for (const { role, file } of errands) {
    if (!advisers.includes(role))
      throw new UsageError(`No role named ${role} gives advice.`, `These do: ${some(advisers, 30)}.`);
    if (!/^(\w[\w.-]*\/)*\w[\w.-]*\.md$/.test(file))
      throw new UsageError(`An errand writes a Markdown file under .slipway/, and ${file} is not one.`);
  }
}
