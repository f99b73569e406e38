// Bundles the dashboard's page into one script and one stylesheet, which the server and the HTML report inline.
import { readdirSync, readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import writeFileAtomic from "write-file-atomic";
import { root } from "./install.mjs";

export async function bundlePage(dist) {
  const outdir = join(dist, "dashboard", "page");
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["src/dashboard/page/main.tsx"],
    outdir,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    loader: { ".woff2": "dataurl" },
    metafile: true,
    write: false,
  });
  await mkdir(outdir, { recursive: true });
  for (const { path, text } of outputFiles) {
    // Test files that run side by side bundle into one folder.
    await writeFileAtomic(path, path.endsWith(".js") ? text + licences(metafile) : text);
  }
}

/** Every copy of the page, in the package or in a report, carries the licences of what is bundled in it. */
function licences({ inputs }) {
  const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const texts = [...new Set(folders)].map((folder) => {
    const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(root, folder, file), "utf8")}`;
  });
  // A browser turns CRLF into LF before it checks the script against its hash.
  return `/*\n${texts.join("\n").replaceAll("\r", "")}*/\n`;
}
