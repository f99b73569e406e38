// A roadmap: a goal in prose, with optional frontmatter that says how to validate it.
import { stripVTControlCharacters } from "node:util";
import { stringify } from "yaml";
import type { Output } from "../agents/outputs.ts";
import { UsageError } from "../core/errors.ts";
import { oneLine, thousands } from "../core/text.ts";
import { Document, LINE_END } from "./document.ts";
import { Damage } from "./limits.ts";
import { parseBlocks } from "./markdown/blocks.ts";
import { readFrontmatter } from "./markdown/frontmatter.ts";

/** In characters. All of it goes to the product role and the evaluator, in every sprint. */
const LONGEST = 100_000;
const MOST_COMMANDS = 50;

export interface Roadmap {
  title?: string;
  /** By convention `launch`, `publish` or `complete`. */
  goal?: string;
  archetype?: string;
  validate: string[];
  /** Its checkboxes. */
  steps: Array<{ text: string; done: boolean }>;
  text: string;
}

/** Throws a `UsageError` that names the file, and the line where there is one. */
export function parseRoadmap(bytes: Uint8Array, name: string): Roadmap {
  try {
    // Commands are pasted from web pages and terminals, and neither YAML nor a shell knows what comes with them.
    const text = stripVTControlCharacters(new Document(bytes, name).text).replaceAll("\u00A0", " ");
    return read(text.split(LINE_END));
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    const hint = "Mend it, or write a new one with `slipway roadmap`.";
    throw new UsageError(`${name}${error.line ? `:${error.line}` : ""}: ${error.message}`, hint);
  }
}

function read(lines: string[]): Roadmap {
  const text = lines.join("\n").trim();
  if (!text) throw new Damage("The roadmap is empty.");
  if (text.length > LONGEST) throw new Damage(`A roadmap is at most ${thousands(LONGEST)} characters.`);
  const { fields, start, end, problem } = readFrontmatter(lines);
  if (problem) throw new Damage(problem.message, problem.line);
  const validateLine = lines.findIndex((line) => /^validate\s*:/i.test(line)) + 1;
  const blocks = parseBlocks(lines.map((line, index) => (index >= start && index < end ? "" : line)));
  const isQuoted = blocks.some(
    (block) => block.type === "fence" && block.start < validateLine && validateLine <= block.end,
  );
  // Commands that were meant to hold, and are passed over in silence, would let a goal be met without them.
  if (validateLine > 0 && !isQuoted && !("validate" in fields))
    throw new Damage('`validate` belongs in YAML frontmatter, between two lines of "---" at the top.', validateLine);
  const word = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  return {
    title: blocks.find(({ type }) => type === "heading")?.text,
    goal: word(fields.goal),
    archetype: word(fields.archetype),
    validate: commandsIn(fields.validate, validateLine),
    steps: blocks.flatMap(({ type, text }) => {
      const [, mark, step] = (type === "item" && /^\[([ xX])\]\s+(.+)/s.exec(text)) || [];
      return step ? [{ text: step.replace(/\s+/g, " "), done: mark !== " " }] : [];
    }),
    text,
  };
}

function commandsIn(value: unknown, line: number): string[] {
  const entries = [value ?? []].flat().filter((entry) => entry !== null);
  if (entries.length > MOST_COMMANDS) throw new Damage(`There are more than ${MOST_COMMANDS} validate commands.`, line);
  const commands = entries.map((entry, index) => {
    if (typeof entry === "string") return entry.trim();
    throw new Damage(`Validate command ${index + 1} is not text. One that holds a colon needs quotes.`, line);
  });
  return commands.filter(Boolean);
}

export function renderRoadmap(roadmap: Output<"roadmap">): string {
  const { title, goal, archetype, validate, target, phases, success } = roadmap;
  const list = (mark: string, items: string[]): string => items.map((item) => `${mark} ${oneLine(item)}`).join("\n");
  return [
    `---\n${stringify({ goal, archetype, validate }, { lineWidth: 0 })}---`,
    `# Roadmap: ${oneLine(title)}`,
    target.trim(),
    ...phases.map((phase, index) => `## Phase ${index + 1}: ${oneLine(phase.title)}\n\n${list("- [ ]", phase.steps)}`),
    ...(success.length > 0 ? [`## Success criteria\n\n${list("-", success)}`] : []),
  ].join("\n\n");
}
