// Installs the dependencies if they are missing, and compiles src/ into dist/ if it has changed. This is also `prepare`.
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unlinkClone } from "./global-from-git.mjs";
import { installWhenNeeded, root, run } from "./install.mjs";

const SETTINGS = [
  "tsconfig.json",
  "tsconfig.build.json",
  "package-lock.json",
  "scripts/bundle-page.mjs",
  "scripts/bundle-cli.mjs",
];
const dist = join(root, "dist");
const stamp = join(dist, ".source-hash");

function sourceHash() {
  const sources = readdirSync(join(root, "src"), { recursive: true }).map((path) => join("src", path));
  const hash = createHash("sha256");
  for (const path of [...SETTINGS, ...sources.sort()]) {
    if (statSync(join(root, path)).isFile()) hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  }
  return hash.digest("hex");
}

unlinkClone(root, process.env);
installWhenNeeded();
const hash = sourceHash();
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== hash) {
  console.error("Building Slipway…");
  rmSync(dist, { recursive: true, force: true });
  // Types are checked by `npm run typecheck`.
  run(join(root, "node_modules", ".bin", "tsc"), ["--project", "tsconfig.build.json", "--noCheck"]);
  await (await import("./bundle-page.mjs")).bundlePage(dist);
  await (await import("./bundle-cli.mjs")).bundleCli(dist);
  // npm does this only when it makes the link, and a failed install leaves its link behind.
  chmodSync(join(dist, "cli", "main.js"), 0o755);
  writeFileSync(stamp, hash);
}
