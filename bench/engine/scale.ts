import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { processorMs, withTimes } from "../processor-time.ts";

/** Each size has a process of its own, so that its memory is its own. */
export async function scale(sizes: number[]): Promise<string[]> {
  const lines: string[] = [];
  let first: { clock: number; cpu: number } | undefined;
  for (const tasks of sizes.length > 0 ? sizes : [1000, 10_000]) {
    const program = fileURLToPath(new URL("scale-run.mjs", import.meta.url));
    const [shell = "", ...args] = withTimes([process.execPath, program, String(tasks)]);
    const { stdout } = await execa(shell, args, { stderr: "inherit" });
    const { ms, megabytes } = JSON.parse(stdout.slice(0, stdout.indexOf("\n")));
    const each = { clock: ms / tasks, cpu: processorMs(stdout) / tasks };
    first ??= each;
    lines.push(
      `${tasks} tasks: for each, ${each.cpu.toFixed(0)} ms of processor time with all child processes (${(each.cpu / first.cpu).toFixed(2)} times the first size), ` +
        `and ${each.clock.toFixed(0)} ms by the clock (${(each.clock / first.clock).toFixed(2)} times); ${megabytes} MB at most.`,
    );
  }
  return lines;
}
