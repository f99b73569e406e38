import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createProgram } from "../src/cli/program.ts";

const DOCS = readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? join("docs", name) : []));
const PAGES = ["README.md", "CONTRIBUTING.md", ...DOCS];

const read = (path) => readFileSync(path, "utf8");
const prose = (path) => read(path).replace(/^```[\s\S]*?^```/gm, "");

function anchorsOf(path) {
  const headings = [...prose(path).matchAll(/^#+ (.+)$/gm)];
  return headings.map(([, text]) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every relative link in the manual leads to a file, and to a heading in it", () => {
  const broken = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const path = file ? join(dirname(page), file) : page;
      return existsSync(path) && (!anchor || anchorsOf(path).includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the page of commands has a row for each one that help lists", () => {
  const program = createProgram();
  const listed = program.createHelp().visibleCommands(program);
  const firstCells = read("docs/commands.md")
    .split("\n## ")[0]
    .match(/^\| `[^|]+/gm);
  const rows = [...firstCells.join("").matchAll(/`([a-z]+)/g)].map(([, name]) => name);
  expect([...rows, "help"].sort()).toEqual(listed.map((command) => command.name()).sort());
});

test("every command that the manual types exists, with its flags", () => {
  const { commands } = createProgram();
  const typed = PAGES.flatMap((page) => [...read(page).matchAll(/(?:^|`|\$ )slipway ([a-z]+)([^`#|&\n]*)/gm)]);
  const unknown = typed.flatMap(([line, name, rest]) => {
    const options = commands.find((command) => command.name() === name)?.options;
    const flags = rest.replace(/"[^"]*"/g, "").match(/(?<= )--?[a-zA-Z][\w-]*/g) ?? [];
    const isKnown = (flag) => options.some(({ long, short }) => flag === long || flag === short);
    return name === "help" || (options && flags.every(isKnown)) ? [] : line;
  });
  expect(typed.length).toBeGreaterThan(50);
  expect(unknown).toEqual([]);
});
