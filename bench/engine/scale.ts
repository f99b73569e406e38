import { fileURLToPath } from "node:url";
import { execa } from "execa";

/** Each size has a process of its own, so that its memory is its own. */
export async function scale(sizes: number[]): Promise<string[]> {
  const lines: string[] = [];
  let first: number | undefined;
  for (const tasks of sizes.length > 0 ? sizes : [1000, 10_000]) {
    const program = fileURLToPath(new URL("scale-run.mjs", import.meta.url));
    const { stdout } = await execa(process.execPath, [program, String(tasks)], {
      stderr: "inherit",
    });
    const { ms, megabytes } = JSON.parse(stdout);
    first ??= ms / tasks;
    lines.push(
      `${tasks} tasks: ${(ms / tasks).toFixed(1)} ms for each, ${(ms / tasks / first).toFixed(2)} times the first size; ${megabytes} MB at most.`,
    );
  }
  return lines;
}
