import { stringify } from "yaml";
import type { Output, OutputKind } from "../agents/outputs.ts";
import type { ErrandState } from "../core/errands.ts";
import { fenced, paragraphs, section } from "../core/prompt-parts.ts";
import type { Role } from "../core/role.ts";
import { clip } from "../core/text.ts";
import { renderRoadmap } from "../sources/roadmap.ts";
import { writeOwnFile } from "../store/own-file.ts";
import type { Performer } from "./context.ts";
import { askRole } from "./session.ts";
import { unfitCommands } from "./yardstick.ts";

interface Form<Kind extends OutputKind> {
  render(answer: Output<Kind>): string;
  complain?(answer: Output<Kind>): string | undefined;
}

const FORMS: { [Kind in OutputKind]?: Form<Kind> } = {
  advice: { render: ({ advice }) => advice, complain: ({ advice }) => (advice.trim() ? undefined : "It is empty.") },
  roadmap: { render: renderRoadmap, complain: ({ validate }) => unfitCommands(validate) },
};
const AS_DATA: Form<OutputKind> = { render: (answer) => fenced(stringify(answer), "yaml") };

/** Fenced, since it has headings of its own, and may quote the web. */
export function material(title: string, text: string | undefined): string {
  return section(title, text && fenced(clip(text, 60_000)));
}

export const errand: Performer<"errand"> = async (step, context) => {
  const { state, repo } = context;
  const { prompt, file, heading, after = [] } = (state.errands.get(step.id) as ErrandState).errand;
  const { output, tools } = state.charter.roles[step.role] as Role;
  const { render, complain } = (FORMS[output] ?? AS_DATA) as Form<OutputKind>;
  const earlier = after.map((id) => material(`The ${id}`, state.errands.get(id)?.result?.text));
  const answer = await askRole(context, step, {
    output,
    commit: state.tip,
    map: tools.includes("Read"),
    prompt: paragraphs(prompt, ...earlier),
    complain,
  });
  const text = `${paragraphs(heading, render(answer).trim())}\n`;
  const kept = writeOwnFile(repo.root, file, text);
  return [
    { type: "errand.done", id: step.id, answer, text },
    { type: "note", text: `Wrote .slipway/${file}${kept ? `. The earlier one is kept in ${kept}` : ""}` },
  ];
};
