// A question for a consultant is an errand. In an open run, its answer joins the dossier.
import { FRAME, REFINE } from "../core/brief.ts";
import { draftOf, knownCriteria } from "../core/draft.ts";
import type { Errand } from "../core/errands.ts";
import { UsageError } from "../core/errors.ts";
import { paragraphs, section } from "../core/prompt-parts.ts";
import { isSpecialist } from "../core/specialists.ts";
import type { RunState } from "../core/state.ts";
import { clip, firstLine, freshId, slug } from "../core/text.ts";
import type { Desk } from "../engine/desk.ts";
import { openErrands } from "../engine/keyed-run.ts";
import { openAsItIs } from "../engine/opening.ts";
import { steer } from "../engine/steer.ts";
import { material } from "../steps/errand.ts";
import { describeCriteria, describeWork } from "../steps/intake-prompts.ts";
import { isLive, openRuns, pickRun } from "../store/runs.ts";

const MAX_QUESTION = 20_000;

export interface Consultation {
  /** analyst, architect, discovery, pm, scope-check, ux, or a project's own role that gives advice. */
  role: string;
  question: string;
}

export interface Advice {
  run: string;
  /** `posted`: a process is at work on the run, and will ask. */
  status: "answered" | "posted" | "paused" | "failed";
  /** Relative to the project's root. */
  file: string;
  advice?: string;
  reasons: string[];
}

export async function consult(
  { repo, sit }: Desk,
  input: Consultation,
  { run: name, signal }: { run?: string; signal?: AbortSignal },
): Promise<Advice> {
  const { root } = repo;
  const open = name === undefined ? openRuns(root).find(({ charter }) => !charter.errandsOnly) : pickRun(root, name);
  const errand = consultation(input, open);
  const [errands, file] = [[errand], `.slipway/${errand.file}`];
  const ask = { kind: "errands", errands } as const;
  if (open && (await isLive(root, open.charter.run)) && (await steer(root, open.charter.run, ask)))
    return { run: open.charter.run, status: "posted", file, reasons: [] };

  const { run, state, status, reasons } = open
    ? await sit(await openAsItIs(root, open.charter.run), { signal, only: "errands", instructions: [ask] })
    : await sit(await openErrands(repo, { title: errand.id, key: errand.prompt, errands }), { signal });
  const advice = state.errands.get(errand.id)?.result?.text;
  if (advice !== undefined) return { run, status: "answered", file, advice, reasons: [] };
  const failure = state.failures.get(`errand:${errand.id}`);
  if (failure && !failure.passing) return { run, status: "failed", file, reasons: [failure.reason] };
  return { run, status: status === "paused" ? "paused" : "failed", file, reasons };
}

function consultation({ role, question }: Consultation, run?: RunState): Errand {
  if (isSpecialist(role))
    throw new UsageError(
      `The ${role} reviews work, and is no consultant.`,
      `Call it with \`slipway specialist ${role}\`.`,
    );
  if (!question.trim()) throw new UsageError("The question is empty.");
  if (question.length > MAX_QUESTION) throw new UsageError(`A question is at most ${MAX_QUESTION} characters.`);
  const name = `${slug(role)}-${slug(question, "question")}`;
  const asked = section("The question", question);
  // An answer that never came is asked for again, and not twice. Another question may begin with the same words.
  const has = (taken: string): boolean => {
    const earlier = run?.errands.get(taken);
    return earlier !== undefined && (earlier.result !== undefined || !earlier.errand.prompt.includes(asked));
  };
  const id = freshId(name, { has });
  const intake = run?.intakes[0];
  return {
    id,
    role,
    prompt: paragraphs(
      "A person consults you. Answer their question from your own field, and do nothing more. Lead with the answer, and name real files.",
      asked,
      run && section("The work in hand", run.source.title),
      run?.brief && describeBrief(run),
      intake && describeWork(intake),
      run && describeCriteria([...knownCriteria(run), ...(intake?.criteria ?? [])]),
      run && describePlan(run),
    ),
    file: run ? `runs/${run.charter.run}/dossier/${id}.md` : `advice/${id}.md`,
    heading: `### ${role}, on: ${clip(firstLine(question), 300)}`,
    dossier: true,
  };
}

function describeBrief({ errands }: RunState): string {
  return (
    material("The brief, which is not approved yet", errands.get(REFINE)?.result?.text) ||
    (errands.get(FRAME)?.errand.prompt ?? "")
  );
}

function describePlan(run: RunState): string {
  const [intake] = run.intakes;
  const tasks = intake ? draftOf(run, intake).tasks : [...run.tasks.values()].map(({ task }) => task);
  // A lone task is often the request itself.
  const room = Math.max(300, Math.floor(20_000 / tasks.length));
  const lines = tasks.map(({ id, detail, covers }) => {
    const status = run.tasks.get(id)?.status ?? "proposed";
    return `${id} (${[status, ...covers].join(", ")}): ${clip(detail, room)}`;
  });
  return section(
    "The plan, with each task's state and criteria. Your checkout holds only what has landed",
    lines,
    40_000,
  );
}
