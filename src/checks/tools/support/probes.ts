import { copyFile, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { quote } from "../../../core/shell.ts";
import type { Tool } from "../tool.ts";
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
