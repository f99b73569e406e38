import { expect, test } from "vitest";
import { affectedStories } from "../../../src/checks/stories/affected.ts";
import { story } from "../app/fixture.ts";

const feature = (name, page = name) => ({
  ...story(name, ["goto", `/${page}`]),
  paths: [`src/features/${name}.js`, "src/lib/db.js"],
});
const many = [...Array.from({ length: 30 }, (_, index) => feature(`f${index}`)), feature("edit", "f1/edit")];
const names = (stories, ...paths) => affectedStories(stories, paths).map(({ criterion }) => criterion);

test("docs affect nothing", () => {
  expect(names(many.slice(0, 3), "README.md", "docs/use.md", "LICENSE")).toEqual([]);
});

test("a few stories are all replayed", () => {
  expect(names(many.slice(0, 3), "src/features/f1.js")).toHaveLength(3);
});

test("a feature's file affects its stories, and those that visit the same pages", () => {
  expect(names(many, "src/features/f1.js", "test/f1.test.js", "README.md")).toEqual(["f1", "edit"]);
});

test.each(["src/lib/db.js", "src/features/new.js", "package.json", "content/post.md", "requirements.txt"])(
  "%s affects them all",
  (path) => expect(names(many, path)).toHaveLength(many.length),
);

test("an edited story is replayed", () => {
  expect(names(many, ".slipway/stories/run/f2.story")).toEqual(["f2"]);
});
