import type { Check, Diagnostic } from "../../../core/evidence.ts";
import type { Place } from "../../../workspace/types.ts";
import { toolOf } from "../index.ts";
import type { Call } from "./calls.ts";

const FIXING = /^--(?:fix|write|apply|apply-unsafe)(?:=true)?$/;

export const fixes = ({ program, args }: Call): boolean =>
  args.some((arg) => FIXING.test(arg) || (program === "prettier" && arg === "-w"));

/**
 * Known tools lose their fixing flags. For any other, a file that it had to rewrite is an error: the commit is not
 * what passed. Returns the function to call when the check has ended.
 */
export async function watchRewrites(
  check: Check,
  calls: Call[],
  place: Place,
  signal?: AbortSignal,
): Promise<() => Promise<Diagnostic[]>> {
  const isSteered = (call: Call) => toolOf(call)?.probe || (toolOf(call)?.rewrite && call.source);
  const mayRewrite = (call: Call) => (fixes(call) && !isSteered(call)) || (call.fansOut && check.kind === "lint");
  if (check.kind === "build" || !calls.some(mayRewrite)) return async () => [];
  const modified = async () => {
    const { stdout } = await place.exec("git ls-files -mz | xargs -0 cksum --", { signal, timeoutSeconds: 120 });
    return stdout.split("\n");
  };
  const before = new Set(await modified());
  return async () =>
    (await modified()).flatMap((line) => {
      const file = before.has(line) ? undefined : /^\d+ \d+ (.+)/.exec(line)?.[1];
      return file ? [{ file, message: `\`${check.command}\` rewrote this file. Run it, and keep the result.` }] : [];
    });
}
