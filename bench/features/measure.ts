import { fileURLToPath } from "node:url";
import { EXIT } from "../../src/core/exit.ts";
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
  return commandRow(args, REPEATS);
}

/** A command that is run once. Later rows find the project as it left it. */
export function act(...args: string[]): Row {
  return commandRow(args, 1);
}

/** A command that leaves its run waiting for a person. */
export function pause(...args: string[]): Row {
  return commandRow(args, 1, EXIT.paused);
}

/** A program that imports the library as `slipway`, has an `orchestrator`, and awaits this expression. */
export function call(expression: string): Row {
  const program = `import * as slipway from "${LIBRARY}";
    const orchestrator = new slipway.Orchestrator({ root: "." });
    await ${expression};`;
  return rowOf(`\`${expression}\``, ["--input-type=module", "-e", program], 1);
}

/** For the first command to read a journal. It leaves a state cache for the rest. */
export function cold(row: Row): Row {
  return { ...row, name: `${row.name}, with no state cache` };
}

function commandRow(args: string[], repeats: number, exitCode = 0): Row {
  return rowOf(`\`${args.join(" ")}\``, [SLIPWAY_CLI, ...args], repeats, exitCode);
}

function rowOf(name: string, args: string[], repeats: number, exitCode = 0): Row {
  return {
    name,
    async *measure(project) {
      yield [this.name, await least(repeats, () => commandCost(project, args, exitCode))];
    },
  };
}

/** The processor time is of all its processes, and the memory is of the first. */
export async function commandCost(project: Project, args: string[], exitCode = 0): Promise<Cost> {
  const { stdout, stderr, durationMs } = await project.run(withTimes([...PROBED_NODE, ...args], exitCode));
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
