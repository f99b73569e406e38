import { posix } from "node:path";
import { nodeManager, pythonRunner } from "../../core/package-managers.ts";
import { quote } from "../../core/shell.ts";
import type { ProjectKind } from "../../core/work.ts";
import { type Manifest, readManifest } from "../manifest.ts";
import type { Tree } from "../tree.ts";
import { programCommand } from "./program.ts";
import { kindAskedFor } from "./spec-kind.ts";

const STATIC_PAGES = ["index.html", "public/index.html", "site/index.html", "www/index.html", "src/index.html"];
const PYTHON_ENTRY = /^((src|app|backend|server|api)\/)?(app|main|server|api|wsgi|asgi|__init__)\.py$/;
const NODE_ENTRY = /^((src|server|backend)\/)?(server|app|index|main)\.[cm]?[jt]s$/;
const APP_PACKAGE = /^(apps\/[^/]+|client|frontend|web|server|backend)\/package\.json$/;
const WEB_PACKAGE = /^(express|fastify|koa|hono|next|nuxt|astro|react-dom|vue|svelte|@(angular|nestjs)\/core)$/;
const WEB_SCRIPT = /\b(next|nuxt|astro|remix|react-scripts|ng serve|webpack serve|http-server|live-server)\b/;
const LISTENS = /\.listen\(|\b(Bun|Deno)\.serve\(|ListenAndServe|axum::serve|HttpServer::new|serve_forever/;
const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|c|cpp|swift)$/;

/** How to start the project's app. The command may use `PORT`. */
export async function detectApp(tree: Tree): Promise<{ start?: string }> {
  if (tree.files.includes("init.sh")) return { start: "bash init.sh" };
  const { scripts, packageManager } = await readManifest(tree.read);
  const script = ["dev", "start"].find((name) => scripts[name] && !isOnlyWatcher(String(scripts[name])));
  const python = await pythonServer(tree);
  // Beside a Python server, the script only builds or serves its assets.
  if (python) return { start: python };
  const manager = nodeManager((file) => tree.files.includes(file), packageManager) ?? "npm";
  if (script) return { start: `${manager} run ${script}` };
  const page = STATIC_PAGES.find((path) => tree.files.includes(path));
  return page ? { start: `${programCommand("./static-server.js")} ${quote(posix.dirname(page))}` } : {};
}

/** What the project holds decides. The spec does when there is no code yet, or when it clearly asks for a web app. */
export async function projectKind(tree: Tree, specText: string): Promise<ProjectKind> {
  const manifest = await readManifest(tree.read);
  if (await holdsWebApp(tree, manifest)) return "web";
  const asked = kindAskedFor(specText);
  if (!tree.files.some((path) => SOURCE.test(path))) return asked.kind ?? "library";
  if (asked.kind === "web" && asked.isNamed) return "web";
  return (await holdsCommand(tree, manifest)) ? "cli" : "library";
}

const isOnlyWatcher = (script: string) =>
  /^(tsc|tsup|tsdown|rollup|babel|vitest|jest|vite build|unbuild)\b[^&|;]*$/.test(script.trim());

async function pythonServer(tree: Tree): Promise<string | undefined> {
  const runner = pythonRunner(tree.files);
  const python = runner ? `${runner}python` : 'PATH="$PWD/.venv/bin:$PATH" python3';
  if (tree.files.includes("manage.py")) {
    return `${python} manage.py migrate --noinput && ${python} manage.py runserver --noreload "127.0.0.1:$PORT"`;
  }
  for (const path of tree.files.filter((file) => PYTHON_ENTRY.test(file))) {
    const source = (await tree.read(path)) ?? "";
    const module = path.replace(/(\/__init__)?\.py$/, "").replaceAll("/", ".");
    const api = /^(\w+)(?:: *\w+)? *= *(?:fastapi\.)?FastAPI\(/m.exec(source)?.[1];
    if (api) return `${python} -m uvicorn ${module}:${api} --port "$PORT"`;
    if (/= *(flask\.)?Flask\(/.test(source)) return `${python} -m flask --app ${module} run --port "$PORT"`;
  }
  return undefined;
}

async function holdsWebApp(tree: Tree, manifest: Manifest): Promise<boolean> {
  if (await pythonServer(tree)) return true;
  // A published package's page or dev server is a demo of it.
  const isPublished = !manifest.private && ["exports", "types", "peerDependencies", "bin"].some((key) => manifest[key]);
  if (isPublished) return false;
  if (STATIC_PAGES.some((path) => tree.files.includes(path))) return true;

  const parts = tree.files.filter((path) => APP_PACKAGE.test(path) && !path.includes("docs"));
  const manifests = [
    manifest,
    ...(await Promise.all(parts.map((path) => readManifest(tree.read, posix.dirname(path))))),
  ];
  for (const { scripts, dependencies } of manifests) {
    const script = `${scripts.dev ?? ""} ${scripts.start ?? ""}`.trim();
    if (script && (WEB_SCRIPT.test(script) || Object.keys(dependencies).some((name) => WEB_PACKAGE.test(name)))) {
      return true;
    }
  }
  const entries = tree.files.filter((path) => NODE_ENTRY.test(path) || /^(main\.go|src\/main\.rs|\w+\.py)$/.test(path));
  const sources = await Promise.all(entries.map((path) => tree.read(path)));
  return sources.some((source) => LISTENS.test(source ?? ""));
}

async function holdsCommand(tree: Tree, manifest: Manifest): Promise<boolean> {
  const entry = /^(bin\/|(cmd\/[^/]+\/)?main\.go$|src\/main\.rs$|src\/bin\/|(src\/)?(\w+\/)?(__main__|cli)\.\w+$)/;
  if (manifest.bin || tree.files.some((path) => entry.test(path))) return true;
  return /^\[(project|tool\.poetry)\.scripts\]/m.test((await tree.read("pyproject.toml")) ?? "");
}
