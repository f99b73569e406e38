import { parse, TomlError } from "smol-toml";
import { quote } from "../../../core/shell.ts";
import { own } from "../../git/manifests/values.ts";
import type { Ecosystem, Project } from "./project.ts";

/** The extras and groups that checks need. */
const FOR_CHECKS = ["dev", "test", "tests", "testing", "lint"];
const REQUIREMENTS = [
  "requirements.txt",
  "requirements/base.txt",
  ...FOR_CHECKS.flatMap((name) => [
    `requirements-${name}.txt`,
    `requirements_${name}.txt`,
    `${name}-requirements.txt`,
    `requirements/${name}.txt`,
  ]),
];

export const python: Ecosystem = {
  manifests: ["pyproject.toml", "setup.py", ...REQUIREMENTS],
  lockfiles: ["uv.lock", "poetry.lock"],
  registry: "pip",
  async install(project) {
    const pyproject = await readPyproject(project);
    if (project.has("uv.lock")) return uvCommand(pyproject);
    if (project.has("poetry.lock") || at(pyproject, "tool", "poetry")) return poetryCommand(project, pyproject);
    return pipCommand(project, pyproject);
  },
};

const at = (table: unknown, ...keys: string[]): unknown => keys.reduce(own, table);
const forChecks = (...tables: unknown[]): string[] =>
  FOR_CHECKS.filter((name) => tables.some((table) => own(table, name)));
const each = (flag: string, values: string[]): string[] => values.flatMap((value) => [flag, value]);

function uvCommand(pyproject: unknown): string {
  const extras = each("--extra", forChecks(at(pyproject, "project", "optional-dependencies")));
  const groups = each("--group", forChecks(own(pyproject, "dependency-groups")));
  return quote("uv", "sync", "--frozen", "--all-packages", ...extras, ...groups);
}

function poetryCommand(project: Project, pyproject: unknown): string {
  const poetry = at(pyproject, "tool", "poetry");
  const extras = each("--extras", forChecks(at(pyproject, "project", "optional-dependencies"), own(poetry, "extras")));
  const optional = FOR_CHECKS.filter((name) => at(poetry, "group", name, "optional"));
  // Poetry 2 fails when it finds no package of the project's name, as in most applications.
  const module = String(at(pyproject, "project", "name") ?? own(poetry, "name"))
    .toLowerCase()
    .replace(/[-_.]+/g, "_");
  const isPackage =
    own(poetry, "packages") ||
    !String(at(pyproject, "build-system", "build-backend") ?? "poetry").startsWith("poetry") ||
    [module, `src/${module}`].some((path) => project.has(path) || project.has(`${path}.py`));
  const flags = [...extras, ...each("--with", optional), ...(isPackage ? [] : ["--no-root"])];
  return `POETRY_VIRTUALENVS_IN_PROJECT=true ${quote("poetry", "install", "--no-interaction", ...flags)}`;
}

async function pipCommand(project: Project, pyproject: unknown): Promise<string | undefined> {
  const files = REQUIREMENTS.filter((file) => project.has(file));
  const texts = await Promise.all(files.map((file) => project.read(file)));
  // One hash makes pip ask for a hash of everything else in the same call.
  const hashed = files.filter((_, index) => texts[index]?.includes("--hash"));
  const plain = files.filter((file) => !hashed.includes(file));
  const calls = [each("-r", hashed), [...each("-r", plain), ...ownRequirements(project, pyproject)]]
    .filter((words) => words.length > 0)
    .map((words) => `.venv/bin/python -m pip install --disable-pip-version-check ${quote(...words)}`);
  return calls.length > 0 ? ["python3 -m venv .venv", ...calls].join(" && ") : undefined;
}

function ownRequirements(project: Project, pyproject: unknown): string[] {
  const metadata = own(pyproject, "project");
  const extras = FOR_CHECKS.map((name) => at(metadata, "optional-dependencies", name));
  const isPackage = project.has("setup.py") || own(pyproject, "build-system") || (metadata && project.has("src"));
  // Editable, so that tests import the lane's files and not a copy made at set-up. An unknown extra is only a warning.
  const itself = isPackage ? ["-e", `.[${FOR_CHECKS}]`] : [own(metadata, "dependencies"), ...extras];
  return [...itself, ...groupItems(pyproject)].flat().filter((item) => typeof item === "string");
}

/** pip reads dependency groups itself only since 25.1. */
function groupItems(pyproject: unknown): unknown[] {
  const names = new Set<unknown>(FOR_CHECKS);
  const itemsOf = (name: unknown) => [at(pyproject, "dependency-groups", String(name))].flat();
  for (const name of names) for (const item of itemsOf(name)) names.add(own(item, "include-group") ?? name);
  return [...names].flatMap(itemsOf);
}

async function readPyproject(project: Project): Promise<unknown> {
  try {
    return parse(await project.read("pyproject.toml"));
  } catch (error) {
    // Taken for a package, so that the installer reports the mistake as a set-up failure.
    if (error instanceof TomlError) return { "build-system": {} };
    throw error;
  }
}
