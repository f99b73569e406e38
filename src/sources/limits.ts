import { thousands } from "../core/text.ts";

export const MAX_BYTES = 20 * 1024 * 1024;
export const MAX_ITEMS = 20_000;
export const MAX_DEPTH = 100;
/** Lines, values, tags or Markdown tokens: a hundred for each item. Each costs far more memory than its bytes. */
export const MAX_PARTS = 2_000_000;

/** A fault that ends the reading of a file. It reaches callers as a problem, never as an exception. */
export class Damage extends Error {
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

export function tooLarge(): Damage {
  return new Damage("The file is larger than the limit of 20 MB. Split it into smaller files.");
}

export function tooMany(what: string, limit: number, line?: number): Damage {
  const count = thousands(limit);
  return new Damage(`The file has more than the limit of ${count} ${what}. Split it into smaller files.`, line);
}

export function tooDeep(line: number): Damage {
  return new Damage(`The file is nested deeper than the limit of ${MAX_DEPTH} levels.`, line);
}
