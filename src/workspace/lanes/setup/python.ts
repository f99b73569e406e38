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
    const extras = FOR_CHECKS.filter((name) => own(own(own(pyproject, "project"), "optional-dependencies"), name));
    const flags = (flag: string) => extras.map((name) => ` ${flag} ${name}`).join("");
    if (project.has("uv.lock")) return `uv sync --frozen --all-packages${flags("--extra")}`;
    if (project.has("poetry.lock") || own(own(pyproject, "tool"), "poetry")) {
      return `POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction${flags("--extras")}`;
    }
    const wanted = pipArguments(project, pyproject, extras);
    if (wanted.length === 0) return undefined;
    return `python3 -m venv .venv && .venv/bin/python -m pip install --disable-pip-version-check ${quote(...wanted)}`;
  },
};

function pipArguments(project: Project, pyproject: unknown, extras: string[]): string[] {
  const metadata = own(pyproject, "project");
  const files = REQUIREMENTS.filter((file) => project.has(file)).flatMap((file) => ["-r", file]);
  const groups = FOR_CHECKS.map((name) => own(own(pyproject, "dependency-groups"), name));
  // Editable, so that tests import the lane's files and not a copy made at set-up.
  const isPackage = project.has("setup.py") || own(pyproject, "build-system") || (metadata && project.has("src"));
  const itself = isPackage
    ? ["-e", `.[${project.has("setup.py") ? FOR_CHECKS : extras}]`.replace("[]", "")]
    : [own(metadata, "dependencies"), ...extras.map((name) => own(own(metadata, "optional-dependencies"), name))];
  return [...files, ...itself, ...groups].flat().filter((item) => typeof item === "string");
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
