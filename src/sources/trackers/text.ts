// Text on its way to a tracker, and on its way from one.
import type { RunState } from "../../core/state.ts";
import { clip, firstLine } from "../../core/text.ts";
import type { Criterion } from "../../core/work.ts";
import { listedSteps, unlessEmpty } from "../values.ts";

/** It does not show, and it breaks up what a tracker would act on. */
const JOINER = "\u2060";
const MAX_TEXT = 70_000;

/** GitHub's and Linear's closing words, before an issue's number, address or key. */
const CLOSING =
  /\b((?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|(?:resolv|complet)(?:e[sd]?|ing)|implement(?:s|ed|ing)?)[\s:*_`[]{1,20})(?=(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d|GH-\d|https?:\/\/\S{1,300}\/(?:issues?|pull)\/|([a-z][a-z\d]{0,9})-\d)/gi;
/** Not a package, such as `@types/node`, nor an email address. */
const MENTION = /(?<![a-z\d])@(?=\w)(?![\w.-]{1,100}\/\w)/gi;
/** One that begins a line runs until it is closed. One within a line ends with its paragraph, or is only text. */
const HTML_COMMENT = /^ {0,3}<!--[\s\S]*?(?:-->|(?![\s\S]))|<!--[\s\S]*?(?:-->|(\n(?=\n)|(?![\s\S])))/gm;
const STEPS_HEADING = /^(?:#{1,6} +|\*\*)(?:test steps|acceptance criteria):?(?:\*\*)?:? *$/im;

/** "Fixes #3" becomes "Fixes issue #3", which closes nothing. Only the run's own keys count, since "UTF-8" looks like one. */
export function closingNothing(text: string, { links }: Pick<RunState, "links">): string {
  const teams = new Set([...links.values()].map(({ name }) => name.split("-")[0]?.toLowerCase()));
  return text.replace(CLOSING, (words, _, team?: string) =>
    team === undefined || teams.has(team.toLowerCase()) ? `${words}issue ` : words,
  );
}

/** For a commit message, or a title that may become one. People search and copy those, so nothing in it is invisible. */
export function harmless(text: string, state: Pick<RunState, "links">): string {
  return closingNothing(text, state).replace(MENTION, "(at)");
}

/** Keeps its markup, but mentions nobody and refers to no issue. Linear makes a mention of a plain address. */
export function inert(text: string): string {
  return text.replace(/@(?=\w)|#(?=\d)|&(?=#|\w+;)|:(?=\\?\/)|linear(?=\\?\.app)|\bGH(?=-\d)/gi, `$&${JOINER}`);
}

/** A feature's text is often "Title: description". */
export function titleOf({ text }: Pick<Criterion, "text">): string {
  const line = firstLine(text);
  return clip(/^(.{3,120}?): /.exec(line)?.[1] ?? line, 200);
}

export function describeIssue({ text, steps = [] }: Pick<Criterion, "text" | "steps">): string {
  const list = steps.map((step, index) => `${index + 1}. ${step}`).join("\n");
  return inert(clip(list ? `${text}\n\n## Test steps\n\n${list}` : text, MAX_TEXT));
}

/** Without what the person who approved it could not see: HTML comments and invisible characters. */
export function visible(text: string): string {
  return clip(text, MAX_TEXT)
    .replace(/\r\n?/g, "\n")
    .replace(HTML_COMMENT, (comment, unclosed?: string) => (unclosed === undefined ? "" : comment))
    .replace(/(?![\n\t])[\p{Cc}\u200b\u2060-\u2069\u202a-\u202e\u{e0000}-\u{e007f}]/gu, "")
    .trim();
}

export function readIssue(title: string, description: string): Pick<Criterion, "text" | "steps"> {
  const [name, body] = [visible(title), visible(description)];
  const heading = STEPS_HEADING.exec(body);
  const after = heading ? body.slice(heading.index + heading[0].length) : "";
  const end = after.search(/^#{1,6} |(?![\s\S])/m);
  const rest = [body.slice(0, heading?.index).trim(), after.slice(end)].filter(Boolean).join("\n\n");
  const text = rest.startsWith(name.replace(/…$/, "")) ? rest : `${name}\n\n${rest}`.trim();
  return { text, steps: unlessEmpty(listedSteps(after.slice(0, end))) };
}
