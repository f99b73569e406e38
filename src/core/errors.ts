/** Bad usage, input or set-up: something that the person can mend. The command line exits with 2. */
export class UsageError extends Error {
  override name = "UsageError";
  /** What to type or change next. */
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.hint = hint;
  }
}

/** There is nothing for the command to work on. Among many projects, that is no failure. */
export class NothingToDo extends UsageError {}

export function messageOf(error: unknown): string {
  if (error instanceof UsageError && error.hint) return `${error.message} ${error.hint}`;
  return error instanceof Error ? error.message : String(error);
}

/** A step came back from a fleet unfinished, through no fault of its own. */
export class HandedBack extends Error {}
