import { fileURLToPath } from "node:url";
import { processorMs, withTimes } from "../processor-time.ts";
import type { Project } from "../project.ts";
import { SLIPWAY_CLI } from "../race/contenders.ts";

export const PROBED_NODE = [process.execPath, "--require", fileURLToPath(new URL("probe.cjs", import.meta.url))];

const LIBRARY = new URL("../../dist/index.js", import.meta.url);
const REPEATS = 2;

export interface Cost {
  cpuMs: number;
  clockMs: number;
  megabytes?: number;
}

export interface Row {
  name: string;
  /** It may give several lines of the table. */
  measure(project: Project): AsyncIterable<[name: string, cost: Cost]>;
}

/** A command that changes nothing, so that it can be repeated. */
export function look(...args: string[]): Row {
  return rowOf(`\`${args.join(" ")}\``, [SLIPWAY_CLI, ...args], REPEATS);
}

/** A command that is run once. Later rows find the project as it left it. */
export function act(...args: string[]): Row {
  return rowOf(`\`${args.join(" ")}\``, [SLIPWAY_CLI, ...args], 1);
}

/** A program that imports the library as `slipway`, has an `orchestrator`, and awaits this expression. */
export function call(expression: string): Row {
  const program = `import * as slipway from "${LIBRARY}";
    const orchestrator = new slipway.Orchestrator({ root: "." });
    await ${expression};`;
  return rowOf(`\`${expression}\``, ["--input-type=module", "-e", program], 1);
}

function rowOf(name: string, args: string[], repeats: number): Row {
  return {
    name,
    async *measure(project) {
      yield [name, await least(repeats, () => commandCost(project, args))];
    },
  };
}

/** The processor time is of all its processes, and the memory is of the first. It has to succeed. */
export async function commandCost(project: Project, args: string[]): Promise<Cost> {
  const { stdout, stderr, durationMs } = await project.run(withTimes([...PROBED_NODE, ...args]));
  const kilobytes = Number(String(stderr).split("\n").at(-1));
  return { cpuMs: processorMs(String(stdout)), clockMs: durationMs, megabytes: kilobytes / 1024 };
}

/** Noise only ever adds. */
export async function least(repeats: number, measure: () => Promise<Cost>): Promise<Cost> {
  let best = await measure();
  for (let repeat = 1; repeat < repeats; repeat += 1) {
    const cost = await measure();
    if (cost.cpuMs < best.cpuMs) best = cost;
  }
  return best;
}
