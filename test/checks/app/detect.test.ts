import { expect, test } from "vitest";
import { detectApp, projectKind } from "../../../src/checks/app/detect.ts";

const tree = (files) => ({ files: Object.keys(files), read: async (path) => files[path] });
const node = (manifest, more = {}) => ({ "package.json": JSON.stringify(manifest), "src/index.js": "", ...more });

test.each([
  [node({ scripts: { dev: "vite" } }, { "init.sh": "" }), "bash init.sh"],
  [node({ scripts: { dev: "vite", start: "node ." } }, { "pnpm-lock.yaml": "" }), "pnpm run dev"],
  [node({ scripts: { dev: "tsc --watch", start: "node dist" } }), "npm run start"],
  [{ "manage.py": "" }, "manage.py runserver"],
  [{ "app/main.py": "api = FastAPI()", "uv.lock": "" }, 'uv run python -m uvicorn app.main:api --port "$PORT"'],
  [{ "app.py": "def create_app():\n  app = Flask(__name__)" }, "-m flask --app app run"],
  [{ "public/index.html": "" }, "static-server.js public"],
])("finds how to start %j", async (files, start) => {
  expect((await detectApp(tree(files))).start).toContain(start);
});

test.each([[{}], [{ "package.json": "{ broken" }], [{ "package.json": '{"scripts":null}' }]])(
  "finds no app in %j",
  async (files) => expect(await detectApp(tree(files))).toEqual({}),
);

test.each([
  ["web", node({ scripts: { dev: "vite" } }, { "index.html": "" })],
  ["web", node({ scripts: { start: "node ." }, dependencies: { express: "5" } })],
  ["web", node({}, { "server.js": "http.createServer(handle).listen(3000)" })],
  ["web", node({}, { "apps/shop/package.json": '{"scripts":{"dev":"next dev"}}' })],
  ["web", { "manage.py": "" }],
  ["library", node({ scripts: { start: "node src/index.js", dev: "nodemon src" } })],
  ["library", node({ exports: "./dist/a.js", scripts: { dev: "vite" } }, { "index.html": "" })],
  ["library", node({ scripts: { dev: "tsc -w" }, devDependencies: { express: "5" } }, { "init.sh": "" })],
  ["cli", node({ bin: "cli.js", scripts: { start: "node cli.js" } })],
  ["cli", { "pyproject.toml": "[project.scripts]\nx = 'x:main'", "x/core.py": "" }],
  ["cli", { "main.go": "package main" }],
])("a %s project by what it holds: %j", async (kind, files) => {
  expect(await projectKind(tree(files), "Add a page size option, and a button type.")).toBe(kind);
});

test.each([
  [
    "web",
    "<overview>Track loans for a library.</overview><frontend>React with Vite</frontend><backend>Express</backend>",
  ],
  ["web", "Une application web pour gérer une bibliothèque."],
  ["web", "タスク管理のWebアプリ。ログイン画面がある。"],
  ["web", "A shop where people log in and fill a basket."],
  ["cli", "A command-line tool that turns a website's HTML into Markdown."],
  ["cli", "一个命令行工具，用于统计字数。"],
  ["library", "A library that parses HTML and CSS in the browser. It exports one function."],
  ["library", "Библиотека для разбора дат."],
  ["library", ""],
])("an empty folder is a %s project for: %s", async (kind, spec) => {
  expect(await projectKind(tree({ "README.md": "" }), spec)).toBe(kind);
});

test("a library becomes a web project when the spec asks for one by name", async () => {
  expect(await projectKind(tree(node({})), "Add a web UI for the parser.")).toBe("web");
});
