import { copyFile, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { quote } from "../../../core/shell.ts";
import type { Probe, Tool } from "../tool.ts";
import type { Setting } from "./instrument.ts";

const PROBES = fileURLToPath(new URL("../probes/", import.meta.url));

/** Copies the preload and the reporters beside their plan. Returns the shell lines that load them. */
export async function installProbes(tools: Tool[], { root, scratch, only }: Setting): Promise<string[]> {
  const bin = join(scratch, "bin");
  const realNode = quote(join(scratch, "real-node"));
  const preload = `--require ${JSON.stringify(join(scratch, "preload.cjs"))}`;
  const addPreload = `export NODE_OPTIONS=${quote(preload)}" $NODE_OPTIONS"`;
  // Brings the preload back when a script overwrites NODE_OPTIONS. It leaves PATH, or a version manager could loop.
  const shim = [
    "#!/usr/bin/env bash",
    `bin=${quote(`${bin}:`)}`,
    `PATH=\${PATH//"$bin"/}`,
    `[[ $NODE_OPTIONS == *${quote(preload)}* ]] || ${addPreload}`,
    ...tools.flatMap(({ probe }) => (probe && !probe.entry ? addReporters(probe, scratch) : [])),
    `exec "$(<${realNode})" "$@"`,
  ];
  const probes = Object.fromEntries(tools.map((tool) => [tool.name, tool.probe]));
  const plan = { preload, probes, only: only.map((file) => join(root, file)) };
  const programs = (await readdir(PROBES)).filter((name) => name.endsWith(".cjs"));
  const natives = tools.flatMap((tool) => tool.probe?.standsInFor ?? []);
  const standIn = await readFile(join(PROBES, "stand-in.cjs"));
  await mkdir(bin);
  await Promise.all([
    ...programs.map((name) => copyFile(join(PROBES, name), join(scratch, name))),
    writeFile(join(scratch, "plan.json"), JSON.stringify(plan)),
    writeFile(join(bin, "node"), shim.join("\n"), { mode: 0o755 }),
    ...natives.map((name) => writeFile(join(bin, name), standIn, { mode: 0o755 })),
  ]);
  return [
    ...natives.map((name) => `command -v ${name} >/dev/null || rm ${quote(join(bin, name))}`),
    addPreload,
    `command -v node >${realNode} && export PATH=${quote(bin)}:"$PATH"`,
  ];
}

/** Gives a plain `node --test` its reporters as it starts, which spares the preload from starting it again. */
function addReporters({ add }: Probe, scratch: string): string {
  const ours = add.map((flag) => quote(flag.replace("{probes}", () => scratch)).replace("{report}", `'"$report"'`));
  // Coverage would count the preload, and without isolation Node has read its files before the preload runs.
  return `unfit='--test-reporter|coverage|isolation'
if [[ $1 == --test && ! $SLIPWAY_INSIDE_TOOL && ! "$* $NODE_OPTIONS" =~ $unfit ]]; then
  report=${quote(join(scratch, "reports"))}/$$-$RANDOM.link
  set -- --test-reporter=spec --test-reporter-destination=stdout ${ours.join(" ")} "$@"
fi`;
}
