import { fileURLToPath } from "node:url";
import { execa } from "execa";

/** Each size has a process of its own, so that its memory is its own. */
export async function scale(sizes: number[]): Promise<string[]> {
  const lines: string[] = [];
  let first: { clock: number; cpu: number } | undefined;
  for (const tasks of sizes.length > 0 ? sizes : [1000, 10_000]) {
    const program = fileURLToPath(new URL("scale-run.mjs", import.meta.url));
    const { stdout } = await execa("bash", ["-c", '"$@" && times', "bash", process.execPath, program, String(tasks)], {
      stderr: "inherit",
    });
    const [result = "", , processor = ""] = stdout.split("\n");
    const { ms, megabytes } = JSON.parse(result);
    const cpuSeconds = [...processor.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
      (sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds),
      0,
    );
    const each = { clock: ms / tasks, cpu: (cpuSeconds * 1000) / tasks };
    first ??= each;
    lines.push(
      `${tasks} tasks: for each, ${each.cpu.toFixed(0)} ms of processor time with all child processes (${(each.cpu / first.cpu).toFixed(2)} times the first size), ` +
        `and ${each.clock.toFixed(0)} ms by the clock (${(each.clock / first.clock).toFixed(2)} times); ${megabytes} MB at most.`,
    );
  }
  return lines;
}
