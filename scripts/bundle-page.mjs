// Bundles the dashboard's page into one script and one stylesheet, which the server and the HTML report inline.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import writeFileAtomic from "write-file-atomic";
import { root } from "./install.mjs";
import { licences } from "./licences.mjs";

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
  // Every copy of the page, in the package or in a report, carries the licences of what is bundled in it.
  await mkdir(outdir, { recursive: true });
  for (const { path, text } of outputFiles) {
    // Test files that run side by side bundle into one folder.
    await writeFileAtomic(path, path.endsWith(".js") ? `${text}/*\n${licences(metafile)}*/\n` : text);
  }
}
