import { existsSync } from "node:fs";
import { findNodeAtLocation, type ParseError, parse as parseJson, parseTree, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { UsageError } from "../../core/errors.ts";
import { isTable } from "../../core/json.ts";
import { readTextFile } from "../read-file.ts";

export const MEND_CONFIG =
  "Mend the file, then run the same command again. Slipway's docs/configuration.md lists the settings.";

const DEEPEST_SETTING = 8;

export type SettingPath = Array<string | number>;
export type Table = Record<string, unknown>;

export interface SettingsFile {
  data: Table;
  /** `file:line` of a setting, or of the nearest table around it that can be found. */
  where(path: SettingPath): string;
}

/** Reads TOML or JSON, as the name says. Undefined when there is no such file. */
export function readSettingsFile(path: string): SettingsFile | undefined {
  if (!existsSync(path)) return undefined;
  const text = readTextFile(path);
  const json = path.endsWith(".json");
  const lineOf = json ? jsonLines(text) : tomlLines(text);
  const where = (setting: SettingPath): string => {
    if (setting.length === 0) return path;
    const line = lineOf(setting);
    return line ? `${path}:${line}` : where(setting.slice(0, -1));
  };
  return { data: json ? jsonTable(path, text) : tomlTable(path, text), where };
}

function tomlTable(path: string, text: string): Table {
  try {
    return parseToml(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new UsageError(`${path}:${error.line}: ${error.message.split("\n")[0]}.`, MEND_CONFIG);
  }
}

function jsonTable(path: string, text: string): Table {
  const errors: ParseError[] = [];
  const data: unknown = parseJson(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    throw new UsageError(
      `${path}:${lineAt(text, first.offset)}: Invalid JSON (${printParseErrorCode(first.error)}).`,
      MEND_CONFIG,
    );
  }
  if (!isTable(data)) throw new UsageError(`${path}: expected a JSON object of settings.`, MEND_CONFIG);
  return data;
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

function jsonLines(text: string): (path: SettingPath) => number | undefined {
  return (path) => {
    const tree = parseTree(text);
    const node = tree && findNodeAtLocation(tree, path);
    return node && lineAt(text, node.offset);
  };
}

/** The TOML parser keeps no positions, so this notes where each header and key is written. */
function tomlLines(text: string): (path: SettingPath) => number | undefined {
  const lines = new Map<string, number>();
  const entries = new Map<string, number>();
  const bare = (key: string): string => key.replace(/["'\s]/g, "");
  // `a.b.c = 1` is also where `a` and `a.b` are first written.
  const note = (name: string, line: number): void => {
    const parts = name.split(".", DEEPEST_SETTING);
    for (const index of parts.keys()) {
      const outer = parts.slice(0, index + 1).join(".");
      if (!lines.has(outer)) lines.set(outer, line);
    }
  };
  let prefix = "";
  for (const [index, line] of text.split("\n").entries()) {
    const [, brackets, header] = /^\s*(\[\[?)([^[\]]+)\]/.exec(line) ?? [];
    const key = /^([\w"'. \t-]+)=/.exec(line)?.[1];
    if (header) {
      const name = bare(header);
      entries.set(name, (entries.get(name) ?? -1) + 1);
      prefix = brackets === "[[" ? `${name}.${entries.get(name)}.` : `${name}.`;
      note(prefix.slice(0, -1), index + 1);
    } else if (key) note(prefix + bare(key), index + 1);
  }
  return (path) => lines.get(path.join("."));
}
