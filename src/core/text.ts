export function firstLine(text: string): string {
  return text.trimStart().split("\n", 1)[0]?.trim() ?? "";
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** Safe as a file name and in a git ref. */
export function slug(text: string, fallback = "work"): string {
  const plain = text.slice(0, 400).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain.match(/[a-z0-9]+/g) ?? [];
  return words.slice(0, 6).join("-").slice(0, 40).replace(/-$/, "") || fallback;
}

export function freshId(wanted: string, taken: { has(id: string): boolean }): string {
  let id = wanted;
  for (let count = 2; taken.has(id); count += 1) id = `${wanted}-${count}`;
  return id;
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more". */
export function some(items: string[], most = 5): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** Each run of white space becomes one space. */
export function oneLine(text: string, length = Number.POSITIVE_INFINITY): string {
  return clip(text.replace(/\s+/g, " ").trim(), length);
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function short(commit: string): string {
  return commit.slice(0, 8);
}

export function dollars(amount: number): string {
  return `$${amount > 0 && amount < 0.01 ? amount.toFixed(4) : amount.toFixed(2)}`;
}

/** As `toLocaleString` would, without the cost of loading the locale data. */
export function thousands(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function headline(text: string): string {
  return clip(firstLine(text), 200);
}

export const tail = (text: string, length: number): string => (text.length > length ? `…${text.slice(-length)}` : text);
