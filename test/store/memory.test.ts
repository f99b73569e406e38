import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { addLessons, LESSONS_FILE } from "../../src/store/memory.ts";
import { scratch, writeFiles } from "../support/repo.ts";

const read = (root) => readFileSync(join(root, LESSONS_FILE), "utf8");
const bullets = (root) => read(root).match(/^- .*/gm);

test("a lesson is kept once, on one line, however it is spelt", () => {
  const root = scratch();
  addLessons(root, ["Money is in\ncents.", "money is in cents", " "]);
  addLessons(root, ["- Money is in CENTS!", "Dates are UTC."]);
  expect(bullets(root)).toEqual(["- Money is in cents. <!-- learned -->", "- Dates are UTC. <!-- learned -->"]);
});

test("old lessons make way for new ones, and what a person wrote stays", () => {
  const root = scratch();
  const mine = "# Notes\r\n\r\n- Never touch vendor/.\r\n";
  writeFiles(root, { [LESSONS_FILE]: mine });
  addLessons(root, ["never touch vendor", ...Array.from({ length: 30 }, (_, n) => `Lesson ${n}`)]);
  addLessons(
    root,
    Array.from({ length: 30 }, (_, n) => `Lesson ${n + 30}`),
  );
  expect(read(root).startsWith(`${mine}- Lesson 20 `)).toBe(true);
  expect(bullets(root)).toHaveLength(41);
});

test("any text makes at most one short line, and adding it again changes nothing", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b ", "\n", "<!--", "-->", "\x1b", "😀", "x".repeat(200)) });
  const property = fc.property(text, (lesson) => {
    const root = scratch();
    addLessons(root, [`a${lesson}`]);
    const once = read(root);
    addLessons(root, [`a${lesson}`]);
    expect(read(root)).toBe(once);
    expect(once.split("\n")).toEqual([
      expect.anything(),
      expect.stringMatching(/^- [^<\p{Cc}]{1,400} <!-- learned -->$/u),
      "",
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test("nothing is written through a link that leaves the project", () => {
  const [root, outside] = [scratch(), scratch()];
  symlinkSync(outside, join(root, ".slipway"));
  addLessons(root, ["A lesson"]);
  expect(readdirSync(outside)).toEqual([]);
});
