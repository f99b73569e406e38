import { parse, YAMLError } from "yaml";
import * as z from "zod";
import { messageOf, UsageError } from "../core/errors.ts";
import { isTable } from "../core/json.ts";
import { problemsIn } from "../store/config/problems.ts";
import { readTextFile } from "../store/read-file.ts";
import { OUTPUTS, type OutputKind } from "./outputs.ts";

const toolList = z.union([z.array(z.string()), z.string()]);

const frontmatter = z
  .strictObject({
    name: z.string(),
    description: z.string(),
    output: z.enum(Object.keys(OUTPUTS) as OutputKind[]),
    tools: toolList,
    allowed_tools: toolList,
    provider: z.string(),
    model: z.string(),
    max_turns: z.int().positive(),
    max_budget_usd: z.number().positive(),
    // Accepted and unused: what a role may do follows from its output, and from the sandbox.
    permission_mode: z.string(),
  })
  .partial();

export interface RoleFile {
  description?: string;
  output?: OutputKind;
  tools?: string[];
  provider?: string;
  model?: string;
  maxTurns?: number;
  maxBudgetUsd?: number;
  /** Empty when the file only changes settings. */
  body: string;
  /** Settings that were left out because they are unknown or wrong, each with its file and line. */
  problems: string[];
}

/** Reads a Markdown prompt with optional YAML frontmatter. */
export function readRoleFile(path: string): RoleFile {
  const lines = readTextFile(path).split(/\r\n?|\n/);
  const open = lines.findIndex((line) => line.trim() !== "");
  if (lines[open]?.trim() !== "---") return { body: lines.join("\n").trim(), problems: [] };
  const close = lines.findIndex((line, index) => index > open && line.trimEnd() === "---");
  if (close < 0) throw new UsageError(`${path}:${open + 1}: the frontmatter is never closed.`, 'End it with "---".');

  // Blank lines stand in for the opening, so that the parser's line numbers are the file's.
  const head = lines.slice(0, close).fill("", 0, open + 1);
  const data = parseFrontmatter(path, head.join("\n"));
  const problems = problemsIn(data, frontmatter).map(({ path: [key], message }) => {
    delete data[String(key)];
    const line = head.findIndex((text) => text.trimStart().startsWith(`${key}:`)) + 1;
    return `${path}${line ? `:${line}` : ""}: ${message}`;
  });
  const settings = frontmatter.parse(data);
  const tools = settings.tools ?? settings.allowed_tools;
  return {
    description: settings.description,
    output: settings.output,
    tools: typeof tools === "string" ? (tools.match(/[^\s,(]+(\([^)]*\))?/g) ?? []) : tools,
    provider: settings.provider,
    model: settings.model === "inherit" ? undefined : settings.model,
    maxTurns: settings.max_turns,
    maxBudgetUsd: settings.max_budget_usd,
    body: lines
      .slice(close + 1)
      .join("\n")
      .trim(),
    problems,
  };
}

function parseFrontmatter(path: string, yaml: string): Record<string, unknown> {
  let data: unknown;
  try {
    data = parse(yaml, { logLevel: "error" }) ?? {};
  } catch (error) {
    const line = error instanceof YAMLError && error.linePos ? `:${error.linePos[0].line}` : "";
    throw new UsageError(
      `${path}${line}: the frontmatter is not valid YAML: ${messageOf(error).split(" at line ")[0]}.`,
      "A value that holds a colon or starts with a symbol needs quotes.",
    );
  }
  if (!isTable(data))
    throw new UsageError(
      `${path}: the frontmatter must be lines of "name: value".`,
      "Mend the file, then run the same command again. Slipway's docs/roles.md describes it.",
    );
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null));
}
