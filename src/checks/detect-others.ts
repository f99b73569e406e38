import { basename, dirname, join } from "node:path/posix";
import { pythonRunner } from "../core/package-managers.ts";
import { ancestors } from "../workspace/git/paths.ts";
import { type Found, filesIn, outermost, projectDirs } from "./detect-tree.ts";
import type { Tree } from "./tree.ts";

const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini", "tox.ini"];
const PYTHON_TEST = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/;
const GO_SKIPS = /(?:^|\/)(?:[._]|(?:testdata|vendor)\/)/;

async function pythonChecks(tree: Tree, dir: string): Promise<Found[]> {
  const files = filesIn(tree, dir);
  if (!files.some((file) => file.endsWith(".py"))) return [];
  const settings = files.filter(
    (file) => PYTHON_MANIFESTS.includes(file) || /^(?:\.?mypy\.ini|[\w-]*requirements[\w/-]*\.txt)$/.test(file),
  );
  const text = (await Promise.all(settings.map((file) => tree.read(join(dir, file)))))
    .join("\n")
    .replace(/^[ \t]*#.*/gm, "");
  const runner = pythonRunner(files);
  const found: Found[] = [];
  const add = (kind: Found["kind"], tool: string, command: string) =>
    found.push({ kind, command: runner + command, tool, dir, language: "python" });

  if (/\bruff\b/.test(text) || files.some((file) => /^\.?ruff\.toml$/.test(file))) add("lint", "ruff", "ruff check .");
  // A path on the command line would override the `files` of its config.
  const hasTargets = /^\[(?:tool\.)?mypy\]\r?\n(?:(?!\[).*\r?\n){0,200}?(?:files|packages|modules) *=/m.test(text);
  if (/\bmypy\b(?![_-])/.test(text)) add("types", "mypy", hasTargets ? "mypy" : "mypy .");
  // As a module, it can import the project from its folder even when that is not installed.
  const python = runner ? "python" : "python3";
  const tests = files.filter((file) => PYTHON_TEST.test(file));
  const mentionsPytest =
    /\bpytest\b/.test(text) || files.some((file) => /(?:^|\/)(?:conftest\.py|pytest\.ini)$/.test(file));
  const unittest = tests.length > 0 && !mentionsPytest && (await unittestCommand(tree, dir, tests));
  if (unittest) add("unit", "unittest", `${python} -m ${unittest}`);
  else if (tests.length > 0) add("unit", "pytest", `${python} -m pytest`);
  return found;
}

/** Undefined unless the standard library's runner would find every one of the tests, so that pytest is not needed. */
async function unittestCommand(tree: Tree, dir: string, tests: string[]): Promise<string | undefined> {
  for (const file of tests) {
    const text = (await tree.read(join(dir, file))) ?? "";
    const isPlain = /\bunittest\b/.test(text) && text.includes("TestCase") && !/\bpytest\b|^def test/m.test(text);
    if (!isPlain || !basename(file).startsWith("test")) return undefined;
  }
  const files = new Set(filesIn(tree, dir));
  if (tests.flatMap(ancestors).every((folder) => files.has(`${folder}/__init__.py`))) return "unittest";
  const start = ["tests", "test"].find((folder) => tests.every((file) => dirname(file) === folder));
  return start && `unittest discover -s ${start}`;
}

export async function detectPython(tree: Tree): Promise<Found[]> {
  const dirs = outermost(projectDirs(tree, PYTHON_MANIFESTS));
  const bare = tree.files.some((file) => /^(?:tests?\/)?test_[^/]*\.py$/.test(file));
  return (await Promise.all((dirs.length === 0 && bare ? ["."] : dirs).map((dir) => pythonChecks(tree, dir)))).flat();
}

/** `./...` stops at a nested module, so each module has checks of its own. */
export async function detectGo(tree: Tree): Promise<Found[]> {
  return projectDirs(tree, ["go.mod"]).flatMap((dir): Found[] => {
    const all = filesIn(tree, dir);
    const nested = new Set(all.filter((file) => basename(file) === "go.mod").map((file) => dirname(file)));
    const files = all.filter((file) => !GO_SKIPS.test(file) && !ancestors(file).some((folder) => nested.has(folder)));
    const at = { dir, language: "go" };
    const test: Found = { kind: "unit", command: "go test ./...", tool: "go-test", ...at };
    if (!files.some((file) => file.endsWith(".go"))) return [];
    return [
      { kind: "lint", command: "go vet ./...", tool: "go-vet", ...at },
      { kind: "build", command: "go build -o /dev/null ./...", tool: "go-build", ...at },
      ...(files.some((file) => file.endsWith("_test.go")) ? [test] : []),
    ];
  });
}

async function rustChecks(tree: Tree, dir: string): Promise<Found[]> {
  const files = filesIn(tree, dir);
  const signs = files.filter((file) =>
    /^(?:Cargo\.toml|rust-toolchain(?:\.toml)?|Makefile|justfile|\.github\/workflows\/.*)$/.test(file),
  );
  const texts = await Promise.all(signs.map((file) => tree.read(join(dir, file))));
  const usesClippy =
    files.some((file) => /^\.?clippy\.toml$/.test(file)) || texts.some((text) => text?.includes("clippy"));
  const at = { dir, language: "rust" };
  return [
    usesClippy
      ? { kind: "lint", command: "cargo clippy --workspace --all-targets", tool: "clippy", ...at }
      : { kind: "types", command: "cargo check --workspace --all-targets", tool: "cargo-check", ...at },
    { kind: "unit", command: "cargo test --workspace", tool: "cargo-test", ...at },
  ];
}

export async function detectRust(tree: Tree): Promise<Found[]> {
  return (await Promise.all(outermost(projectDirs(tree, ["Cargo.toml"])).map((dir) => rustChecks(tree, dir)))).flat();
}
