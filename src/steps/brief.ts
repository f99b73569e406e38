import { join } from "node:path";
import { briefErrand, FRAME } from "../core/brief.ts";
import { fenced, paragraphs, section } from "../core/prompt-parts.ts";
import { requestArrival } from "../sources/arrival.ts";
import { readTextFile } from "../store/read-file.ts";
import { left } from "./ask.ts";
import type { Performer } from "./context.ts";

export const askBrief: Performer<"ask-brief"> = async (step, { state, person, signal }) => {
  const question = `Read or edit .slipway/${briefErrand(state).file}. Build from it? Answer yes, no, or what should change.`;
  const answers = await person?.answer([{ question, default: "yes" }], signal);
  const word = answers?.[0]?.trim() ?? "";
  if (!answers || /^no?$/i.test(word)) return left(step, signal);
  return [{ type: "brief.answered", feedback: /^(y|yes|ok|)$/i.test(word) ? undefined : word }];
};

/** The file is read only after the person's word, so that their edits are part of it. */
export const takeBrief: Performer<"take-brief"> = async (_, { state, repo }) => {
  const errand = briefErrand(state);
  const text = readTextFile(join(repo.root, ".slipway", errand.file));
  const feedback = state.brief?.feedback;
  if (feedback === undefined) return [{ type: "work.added", work: requestArrival(text).work }];
  const prompt = paragraphs(
    state.errands.get(FRAME)?.errand.prompt,
    section("The brief as it stands, with any edits of the person's", fenced(text)),
    section("What the person wants changed", feedback),
  );
  return [{ type: "errands.added", errands: [{ ...errand, prompt, after: [] }] }];
};
