// Node takes longer to find and link the command line's 800 small modules than to run them, so they are bundled.
// The library, and the programs that run in a sandbox, stay as the compiler wrote them.
import { readFileSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { build } from "esbuild";
import { root } from "./install.mjs";
import { licences } from "./licences.mjs";

/** Plain JavaScript that every run loads. Other packages have files of their own to find, or are seldom needed. */
const BUNDLED = [
  "@exodus/bytes",
  "birpc",
  "commander",
  "entities",
  "fast-string-truncated-width",
  "htmlparser2",
  "jsonc-parser",
  "leven",
  "lru-cache",
  "markdown-it",
  "p-limit",
  "picomatch",
  "smol-toml",
  "unbash",
  "yaml",
  // Imported as `* as z`, which lets the bundler leave out four fifths of it.
  "zod",
];

export async function bundleCli(dist) {
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [join(dist, "cli", "main.js")],
    outdir: dist,
    // Both are one folder down, which `keepPlaces` relies on.
    entryNames: "cli/[name]",
    chunkNames: "bundle/[name]-[hash]",
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !BUNDLED.includes(name)),
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
    // For the CommonJS packages, which require Node's own modules.
    banner: { js: "const require = process.getBuiltinModule;" },
    metafile: true,
    plugins: [keepPlaces(dist)],
  });
  await writeFile(join(dist, "bundle", "LICENSES"), licences(metafile));
}

/** A module that finds a file beside itself goes on looking where it was compiled to. */
function keepPlaces(dist) {
  return {
    name: "keep-places",
    setup({ onLoad }) {
      onLoad({ filter: /\.js$/ }, async ({ path }) => {
        if (!path.startsWith(dist + sep)) return undefined;
        const place = `new URL(${JSON.stringify(`../${relative(dist, path)}`)}, import.meta.url).href`;
        return { contents: (await readFile(path, "utf8")).replaceAll("import.meta.url", place) };
      });
    },
  };
}
