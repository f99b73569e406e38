import fc from "fast-check";
import { expect, test } from "vitest";
import { detectChecks } from "../../src/checks/detect.ts";

async function detect(files) {
  const read = async (path) => (typeof files[path] === "object" ? JSON.stringify(files[path]) : files[path]);
  const checks = await detectChecks({ files: Object.keys(files), read });
  return checks.map(({ name, command, tool, cwd }) => [name, command, tool, cwd].filter(Boolean).join(" | "));
}

test("prefers the project's scripts, with its package manager", async () => {
  const scripts = {
    test: "xo && c8 mocha",
    lint: "eslint .",
    typecheck: "tsc",
    build: "vite build",
    e2e: "playwright test",
  };
  expect(await detect({ "package.json": { scripts }, "pnpm-lock.yaml": "" })).toEqual([
    "lint | pnpm run lint | eslint",
    "types | pnpm run typecheck | tsc",
    "build | pnpm run build",
    "test | pnpm test | mocha",
    "e2e | pnpm run e2e | playwright",
  ]);
});

test("npm's placeholder is no check", async () => {
  expect(await detect({ "package.json": { scripts: { test: 'echo "Error: no test specified" && exit 1' } } })).toEqual(
    [],
  );
});

test("passes over a script that fixes or watches, when there is another", async () => {
  const scripts = {
    lint: "eslint --fix .",
    "lint:check": "eslint .",
    test: "jest --watch",
    "test:ci": "npm run unit",
    unit: "jest",
  };
  expect(await detect({ "package.json": { scripts, packageManager: "yarn@1.22.22" } })).toEqual([
    "lint | yarn run lint:check | eslint",
    "test | yarn run test:ci | jest",
  ]);
});

test("uses configured tools that have no script", async () => {
  const devDependencies = { "@biomejs/biome": "2", typescript: "7", vitest: "4", jest: "29" };
  const files = { "biome.json": "{}", "tsconfig.json": '{ /* app */ "references": [{}] }', "a.test.ts": "" };
  expect(await detect({ "package.json": { devDependencies }, ...files })).toEqual([
    "lint | npx --no -- biome check . | biome",
    "types | npx --no -- tsc -b | tsc",
    "test | npx --no -- vitest run | vitest",
  ]);
});

test("checks each workspace for what the root's scripts leave out", async () => {
  const member = { scripts: { lint: "eslint .", test: "vitest" } };
  expect(
    await detect({
      "package.json": { scripts: { lint: "pnpm -r lint" } },
      "pnpm-workspace.yaml": "packages: ['libs/**', '!libs/old']",
      "libs/a/package.json": member,
      "libs/deep/er/package.json": member,
      "examples/x/package.json": member,
    }),
  ).toEqual([
    "lint | pnpm run lint",
    "test:libs/a | pnpm test | vitest | libs/a",
    "test:libs/deep/er | pnpm test | vitest | libs/deep/er",
  ]);
});

test("finds projects in subfolders, and does not repeat what the root runs", async () => {
  const parts = {
    "frontend/package.json": { scripts: { test: "vitest run" } },
    "backend/pyproject.toml": '[tool.ruff]\n[tool.mypy]\nfiles = "app"\n',
    "backend/uv.lock": "",
    "backend/tests/test_a.py": "",
  };
  const python = [
    "lint:backend | uv run ruff check . | ruff | backend",
    "types:backend | uv run mypy | mypy | backend",
  ];
  const pytest = "test:backend | uv run python -m pytest | pytest | backend";
  expect(await detect(parts)).toEqual([...python, "test:frontend | npm test | vitest | frontend", pytest]);
  const root = { scripts: { test: "npm test --prefix frontend" } };
  expect(await detect({ ...parts, "package.json": root })).toEqual([...python, "test | npm test", pytest]);
});

test("two languages in one folder get distinct names", async () => {
  const outOfReach = { "go.mod": "", "testdata/a_test.go": "", "examples/go.mod": "", "examples/a_test.go": "" };
  expect(await detect(outOfReach)).toEqual([]);
  expect(await detect({ "go.mod": "", "a_test.go": "", "Cargo.toml": "[lints.clippy]" })).toEqual([
    "lint | go vet ./... | go-vet",
    "lint:clippy | cargo clippy --workspace --all-targets | clippy",
    "build | go build -o /dev/null ./... | go-build",
    "test | go test ./... | go-test",
    "test:cargo-test | cargo test --workspace | cargo-test",
  ]);
});

test("no manifest, however odd, makes it throw or loop", async () => {
  const word = fc.constantFrom(
    "npm",
    "run",
    "test",
    "lint",
    "&&",
    "cd",
    "..",
    "(",
    "'",
    "jest",
    "npx",
    "-r",
    "|",
    "$(",
  );
  const script = fc.oneof(
    fc.array(word).map((words) => words.join(" ")),
    fc.jsonValue(),
  );
  const manifest = fc.record({
    scripts: fc.oneof(fc.record({ test: script, lint: script }), fc.jsonValue()),
    workspaces: fc.jsonValue(),
  });
  await fc.assert(
    fc.asyncProperty(fc.oneof(manifest, fc.json(), fc.string()), async (content) => {
      const checks = await detect({ "package.json": content });
      expect(new Set(checks.map((line) => line.split(" ")[0])).size).toBe(checks.length);
    }),
    { seed: 1, numRuns: 300 },
  );
});
