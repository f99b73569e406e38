import { describe, expect, test } from "vitest";
import { isPublicAddress } from "../../src/agents/web.ts";
import { taskPublishes } from "../../src/core/publishing.ts";
import { ownerIn } from "../../src/operations/across/owner.ts";
import { yardstickOf } from "../../src/steps/yardstick.ts";
import { scratch, writeFiles } from "../support/repo.ts";

test("a task is parked for releasing, and not for a feature or for preparing one", () => {
  const releases = [
    "Publish to PyPI",
    "Tag `v1.0.0` and push the tag",
    "Deploy the docs site",
    "Finish\n\nBuild it, then run `twine upload dist/*`.",
  ];
  const others = [
    "Publish a draft from the editor",
    "Upload an avatar",
    "Add a workflow that runs `npm publish` on a tag",
    "Check the package\n\nRun `npm publish --dry-run`. Do not run `npm publish`.",
  ];
  expect([...releases, ...others].filter(taskPublishes)).toEqual(releases);
});

describe("the yardstick", () => {
  const scripts = { check: "node scripts/check.js", ship: "npm test && gh-pages -d dist" };
  const of = (...commands) => {
    const root = scratch();
    const empty = ["scripts/check.js", "src/cli.js", "README.md", "web/smoke.py", "tests/test_a.py"];
    writeFiles(root, {
      ...Object.fromEntries(empty.map((path) => [path, "\n"])),
      "package.json": JSON.stringify({ scripts }),
      "goal.sh": "#!/bin/sh\nnpm run check\nsh goal.sh\n",
      Makefile: "lint:\n\ttrue\n",
    });
    return yardstickOf(root, commands);
  };

  test("holds what judges, through scripts, and not the product or its data", () => {
    const { files, scripts } = of(
      "./goal.sh",
      "node src/cli.js --help | grep -q usage README.md",
      "cd web && python3 smoke.py",
      "uv run pytest tests/test_a.py::test_one",
      "make lint; sh missing.sh; npm run absent",
    );
    expect(files.map(({ path }) => path)).toEqual([
      "goal.sh",
      "scripts/check.js",
      "web/smoke.py",
      "tests/test_a.py",
      "Makefile",
    ]);
    expect(scripts.map(({ name, text }) => [name, text])).toEqual([
      ["precheck", undefined],
      ["check", "node scripts/check.js"],
      ["postcheck", undefined],
    ]);
  });

  test("parks what publishes, however it is wrapped", () => {
    const parked = ["npm run ship", "bash -c 'git push --tags'", "python -m twine upload dist/*", "npm -w a publish"];
    const kept = ["npm publish --dry-run", 'grep -q "npm publish" ci.yml', "twine check dist/*"];
    expect(of(...parked, ...kept)).toMatchObject({ parked, commands: kept });
  });
});

test("the owner is read from each form of remote, and a local one has none", () => {
  const hosted = [
    "git@example.com:ann/shop.git",
    "https://me@example.com/ann/shop",
    "ssh://git@example.com:22/ann/a/b",
  ];
  expect(hosted.map(ownerIn)).toEqual(["ann", "ann", "ann"]);
  expect(["/srv/git/shop", "../shop", "file:///srv/shop", ""].filter(ownerIn)).toEqual([]);
});

test("loopback and private ranges are not public, in either family", () => {
  const reserved = [
    "127.0.0.1",
    "10.1.2.3",
    "172.31.0.1",
    "192.168.1.1",
    "::1",
    "fd00::1",
    "fe80::1",
    "::ffff:10.0.0.1",
  ];
  expect([...reserved, "203.0.113.7", "2001:db8::1"].filter(isPublicAddress)).toEqual(["203.0.113.7", "2001:db8::1"]);
});
