import { isNode, LineCounter, parseDocument, stringify } from "yaml";
import * as z from "zod";
import { messageOf, UsageError } from "../../core/errors.ts";
import { STORY_ACTIONS, type Story } from "../../core/evidence.ts";
import { hashOf } from "../../store/hash.ts";

export const STORIES_DIR = ".slipway/stories";

const FORMAT = "1";
const MAX_LENGTH = 1_000_000;
const HINT = "Mend the file, or restore it with git.";

const step = z.strictObject({
  action: z.enum(STORY_ACTIONS),
  target: z.string().optional(),
  value: z.string().optional(),
});

const storyFile = z.strictObject({
  format: z.literal(FORMAT, `expected ${FORMAT}; a later format needs a newer Slipway`),
  id: z.string().min(1),
  criterion: z.string().min(1),
  title: z.string(),
  source: z.string().optional(),
  steps: z.array(step),
  paths: z.array(z.string()).default([]),
});

/** Relative to the repository's root. Different ids never share a path, even where letter case is ignored. */
export function storyPath(id: string): string {
  const slash = id.indexOf("/");
  const names = slash < 0 ? [id] : [id.slice(0, slash), id.slice(slash + 1)];
  return `${STORIES_DIR}/${names.map(safeName).join("/")}.story`;
}

function safeName(name: string): string {
  if (/^[a-z0-9][a-z0-9_-]{0,79}$/.test(name)) return name;
  const readable = name.replace(/[^A-Za-z0-9]+/g, "-").replace(/^-|-$/g, "");
  // A name that was safe already has no dot, so it cannot collide with this one.
  return `${readable.slice(0, 60) || "story"}.${hashOf(name, 10)}`;
}

export function renderStory({ id, criterion, title, source, steps, paths }: Story): string {
  const ordered = steps.map(({ action, target, value }) => ({ action, target, value }));
  const file = { format: Number(FORMAT), id, criterion, title, source, steps: ordered, paths };
  return stringify(file, { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true });
}

export function parseStory(text: string, path: string): Story {
  if (text.length > MAX_LENGTH) throw new UsageError(`${path}: a story may not be larger than 1 MB.`, HINT);
  const lineCounter = new LineCounter();
  const refuse = (offset: number, reason: string) =>
    new UsageError(`${path}:${Math.max(1, lineCounter.linePos(offset).line)}: ${reason}.`, HINT);

  // With the failsafe schema, a hand-written `value: 1.50` stays the text that was typed.
  const document = parseDocument(text, { schema: "failsafe", lineCounter, prettyErrors: false });
  const [syntax] = document.errors;
  if (syntax) throw refuse(syntax.pos[0], syntax.message);
  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    throw refuse(0, messageOf(error));
  }

  const parsed = storyFile.safeParse(data);
  if (parsed.success) {
    const { format: _format, ...story } = parsed.data;
    return story;
  }
  const issue = parsed.error.issues[0] as z.core.$ZodIssue;
  const keys = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
  const node = [keys, keys.slice(0, -1)].map((at) => document.getIn(at, true)).find(isNode);
  const field = issue.path.findLast((key) => typeof key === "string") ?? "story";
  throw refuse(node?.range?.[0] ?? 0, `${field}: ${issue.message}`);
}
