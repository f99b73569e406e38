// Two ways to ask. Each gives undefined when the prompt is given up, and text from agents stays text.
import { createInterface } from "node:readline/promises";
import { isCancel, log, note, select, text } from "@clack/prompts";
import { plain, tell } from "../output.ts";
import { writeAside } from "./foot.ts";
import { cut, paint } from "./line.ts";
import { columnsOf } from "./terminal.ts";

export interface Query {
  message: string;
  /** What Enter means. */
  proposed: string;
  /** What is wrong with an answer. */
  complain?(typed: string): string | undefined;
}

export interface Choice {
  value: string;
  label: string;
  hint?: string;
}

export interface Prompts {
  list(title: string, lines: string[]): void;
  /** Empty for Enter alone. */
  line(query: Query, signal: AbortSignal): Promise<string | undefined>;
  /** Enter takes the first. */
  choose(message: string, choices: Choice[], signal: AbortSignal): Promise<string | undefined>;
}

/** Longer text is printed once above the prompt, since a prompt that outgrows the window cannot be redrawn. */
const LONGEST_IN_PROMPT = 160;

/** Standard error, with the live view moved aside for each write. */
const output = new Proxy(process.stderr, {
  get(stream, name) {
    const value = name === "write" ? writeAside : Reflect.get(stream, name);
    return typeof value === "function" ? value.bind(stream) : value;
  },
});

export const richPrompts: Prompts = {
  list(title, lines) {
    const fitted = lines.map((line) => paint(cut([line], columnsOf(process.stderr) - 7), false));
    note(fitted.join("\n"), plain(title), { output });
  },
  async line({ message, proposed, complain }, signal) {
    const isLong = message.length + proposed.length > LONGEST_IN_PROMPT;
    if (isLong) log.message(plain(`${message}${proposed && `\nEnter: ${proposed}`}`), { output });
    const typed = await text({
      message: isLong ? "Your answer" : plain(message),
      placeholder: isLong || !proposed ? undefined : plain(`Enter: ${proposed}`),
      validate: (value = "") => complain?.(value.trim()),
      signal,
      output,
    });
    return isCancel(typed) ? interrupt(signal) : typed.trim();
  },
  async choose(message, options, signal) {
    const choice = await select({ message: plain(message), options, signal, output });
    return isCancel(choice) ? interrupt(signal) : choice;
  },
};

/** For a terminal that cannot move its cursor. */
export const plainPrompts: Prompts = {
  list: (title, lines) => tell([title, ...lines].join("\n  ")),
  async line({ message, proposed, complain }, signal) {
    const reader = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
    const closed = new Promise<undefined>((resolve) => reader.once("close", () => resolve(undefined)));
    try {
      for (;;) {
        const asked = reader.question(plain(`${message}${proposed && ` [${proposed}]`} `), { signal });
        const typed = (await Promise.race([asked.catch(() => undefined), closed]))?.trim();
        const complaint = typed === undefined ? undefined : complain?.(typed);
        if (!complaint) return typed;
        tell(complaint);
      }
    } finally {
      reader.close();
    }
  },
  async choose(message, choices, signal) {
    const chosen = (typed: string): string | undefined => choices[Number(typed || 1) - 1]?.value;
    const numbered = choices.map(({ label }, index) => `  ${index + 1}. ${label}`);
    const complain = (typed: string): string | undefined => (chosen(typed) ? undefined : "Type one of the numbers.");
    const query = { message: [message, ...numbered, "Which?"].join("\n"), proposed: "1", complain };
    const typed = await plainPrompts.line(query, signal);
    return typed === undefined ? undefined : chosen(typed);
  },
};

/** A prompt swallows Ctrl+C, which must still interrupt the run. */
function interrupt(signal: AbortSignal): undefined {
  if (!signal.aborted) process.emit("SIGINT");
  return undefined;
}
