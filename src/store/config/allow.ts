import { existsSync, mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import writeFileAtomic from "write-file-atomic";
import { UsageError } from "../../core/errors.ts";
import { readTextFile } from "../read-file.ts";
import { readOwn, userConfigPath } from "./own.ts";
import { problemsIn } from "./problems.ts";
import { settingsSchema } from "./schema.ts";

export interface Allowance {
  host?: string;
  port?: number;
  /** Commands may read and write it. */
  path?: string;
}

type ListName = "allow_hosts" | "allow_ports" | "allow_read" | "allow_write";
type Addition = [list: ListName, value: string | number];

/** Widens the sandbox in the user's own config, keeping their comments and layout. Gives that file's path. */
export function allowInUserConfig(allowance: Allowance, env: NodeJS.ProcessEnv = process.env): string {
  const file = userConfigPath(env);
  const present: Partial<Record<ListName, unknown[]>> = readOwn(file)?.settings.sandbox ?? {};
  const missing = additions(allowance).filter(([list, value]) => !present[list]?.includes(value));
  if (missing.length === 0) return file;

  let text = existsSync(file) ? readTextFile(file) : "";
  for (const [list, value] of missing) {
    const edited = insert(text, list, value);
    if (edited === undefined) {
      throw new UsageError(`${file} could not be edited safely.`, `Add ${literal(value)} to sandbox.${list} by hand.`);
    }
    text = edited;
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, text);
  return file;
}

function additions({ host, port, path }: Allowance): Addition[] {
  const wanted: Addition[] = [];
  if (host !== undefined) {
    if (!/^(\*\.)?[\w-]+(\.[\w-]+)*$/.test(host)) {
      throw new UsageError(`${JSON.stringify(host)} is not a host name.`, "Write it as example.com or *.example.com.");
    }
    wanted.push(["allow_hosts", host.toLowerCase()]);
  }
  if (port !== undefined) {
    if (problemsIn({ sandbox: { allow_ports: [port] } }, settingsSchema).length > 0) {
      throw new UsageError(`${port} is not a port.`, "A port is a whole number from 1 to 65535.");
    }
    wanted.push(["allow_ports", port]);
  }
  if (path !== undefined) {
    if (!path.trim()) throw new UsageError("The path to allow is empty.", "As in `slipway allow --path ~/data`.");
    const absolute = path.startsWith("~/") ? path : resolve(path);
    wanted.push(["allow_read", absolute], ["allow_write", absolute]);
  }
  return wanted;
}

function literal(value: string | number): string {
  return stringify({ value }).slice("value = ".length).trim();
}

/** TOML has several ways to write a table. This tries an edit for each, and takes the one that parses as intended. */
function insert(text: string, list: ListName, value: string | number): string | undefined {
  const intended = parse(text) as { sandbox?: Record<string, unknown[]> };
  const earlier = intended.sandbox?.[list] ?? [];
  intended.sandbox = { ...intended.sandbox, [list]: [value, ...earlier] };

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const entry = `${list} = [${literal(value)}]`;
  const after = (pattern: RegExp, addition: string): string[] =>
    [...text.matchAll(pattern)].map(({ 0: found, index }) => {
      return text.slice(0, index + found.length) + addition + text.slice(index + found.length);
    });
  const edits = [
    ...after(new RegExp(`${list}["']?\\s*=\\s*\\[`, "g"), literal(value) + (earlier.length > 0 ? ", " : "")),
    ...after(/^[ \t]*\[\s*["']?sandbox["']?\s*\].*/gm, newline + entry),
    ...after(/sandbox["']?\s*=\s*\{/g, ` ${entry},`),
    ...after(/^(?=[ \t]*sandbox\s*\.)/gm, `sandbox.${entry}${newline}`),
    [...(text.trim() ? [text.trimEnd(), ""] : []), "[sandbox]", entry, ""].join(newline),
  ];
  return edits.find((edit) => parsesAs(edit, intended));
}

function parsesAs(text: string, intended: unknown): boolean {
  try {
    return isDeepStrictEqual(structuredClone(parse(text)), structuredClone(intended));
  } catch {
    return false;
  }
}
