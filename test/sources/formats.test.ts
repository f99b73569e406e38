import { describe, expect, test } from "vitest";
import { BACKLOGS, json, read, XML } from "./examples.ts";

const ids = (items) => items.map(({ id }) => id);
const depends = ({ tasks }) => Object.fromEntries(tasks.map((task) => [task.id, task.depends]));

describe("sprint.md", () => {
  test("carries settings, attempts and the Done line", () => {
    const backlog = read(BACKLOGS.sprint);
    expect(backlog).toMatchObject({ entry: "develop", approved: true, budgetUsd: 7.5 });
    expect(backlog.tasks[1]).toEqual({
      id: "login",
      detail: "用户可以登录",
      depends: ["menu"],
      covers: ["login#1"],
      attempts: 2,
      failed: true,
    });
    expect(backlog.criteria).toEqual([
      { id: "menu#1", text: "The café has a menu.", imported: true },
      { id: "login#1", text: "the login test passes." },
    ]);
  });

  test("takes no task from a fence or a comment, and a criterion from each listed item", () => {
    const backlog = read(
      "### [ ] a\n```\n### [ ] b\n```\n<!--\n### [ ] c\n-->\n#### Acceptance criteria\n- One\n- Two\n",
    );
    expect(ids(backlog.tasks)).toEqual(["a"]);
    expect(backlog.criteria).toEqual([
      { id: "a#1", text: "One" },
      { id: "a#2", text: "Two" },
    ]);
  });

  test("a Done line straight above a rule is still the criterion", () => {
    expect(read("### [ ] a\nBuild it.\n**Done**: it is built.\n---\n").criteria[0].text).toBe("it is built.");
  });

  test("reads bullets, and finds a dependency by its title", () => {
    const backlog = read("- [ ] Create the Client\n- [ ] Retry a call [id: retry] [depends: Create the client]\n");
    expect(depends(backlog)).toEqual({ "create-the-client": [], retry: ["create-the-client"] });
  });
});

describe("app_spec.txt", () => {
  test("keeps text that only looks like XML", () => {
    const backlog = read(XML);
    expect(backlog).toMatchObject({ entry: "plan", title: "Café & bar", declaredFeatures: 2 });
    expect(backlog.context).toContain("Food & drink in <100ms, kept in a Vec<String>.");
    expect(backlog.criteria).toEqual([
      {
        id: "1",
        text: "Menu: Shows /menu/<id> when price < 5",
        steps: ["Open the menu on a phone", "See drinks"],
        priority: 2,
        category: "frontend",
      },
      { id: "login", text: "用户可以登录", category: "Accounts", depends: ["1"] },
    ]);
  });

  test("a mismatched closing tag loses no feature", () => {
    const backlog = read(XML.replace("</feature_1>", "</feature_9>"));
    expect(ids(backlog.criteria)).toEqual(["1", "login"]);
    expect(backlog.problems).toMatchObject([{ severity: "warning", line: 7 }]);
  });

  test("bullets under free tags are prose, even beside <feature_flags>", () => {
    const backlog = read(`<project_specification><overview>A shop</overview><core_features>
      <cart>- Add an item</cart><feature_flags>- Turn one off</feature_flags></core_features></project_specification>`);
    expect(backlog).toMatchObject({ entry: "specify", context: "<overview>A shop</overview>" });
    expect(backlog.sections).toMatchObject([
      { title: "cart, feature flags", text: expect.stringContaining("Turn one off") },
    ]);
  });
});

describe("JSON backlogs", () => {
  const feature = {
    name: "Cart",
    description: "Holds items",
    steps: [{ action: "click", selector: "#add" }],
    status: "Completed",
  };

  test.each([
    [[feature]],
    [{ tests: [feature] }],
    [{ features: { shop: [feature] } }],
    [{ features: { F1: feature } }],
    [{ categories: [{ name: "Shop", features: [feature] }] }],
    [{ backend: [feature] }],
  ])("finds the feature in shape %#", (shape) => {
    expect(read(json(shape)).criteria).toMatchObject([
      { text: "Cart: Holds items", steps: ["action: click, selector: #add"], imported: true },
    ]);
  });

  test("missing ids are distinct, and survive an entry added above", () => {
    const before = ids(read(json([feature, feature])).criteria);
    expect(new Set(before).size).toBe(2);
    expect(ids(read(json([{ description: "A new one" }, feature, feature])).criteria).slice(1)).toEqual(before);
  });

  test("stories are tasks only where they declare dependencies", () => {
    expect(read(BACKLOGS.prd).tasks[0].covers).toEqual(["US-1#1", "US-1#2"]);
    expect(read(json([{ title: "Add a cart", complete: false }]))).toMatchObject({
      format: "prd",
      entry: "plan",
      tasks: [],
    });
  });

  test("Task Master: a subtask stands for its task, and a cancelled task is left out", () => {
    expect(depends(read(BACKLOGS.taskmaster))).toEqual({ 1: [], 2: ["1"] });
    const backlog = read(BACKLOGS.taskmaster.replace('"done"', '"cancelled"'));
    expect(depends(backlog)).toEqual({ 2: [] });
    expect(backlog).toMatchObject({ items: 2, done: 0, problems: [{ severity: "warning" }] });
  });
});

describe("spec-kit", () => {
  test("orders tasks by phase and [P], with tests after what they test", () => {
    const backlog = read(`## Phase 1\n- [ ] T001 Start\n- [x] T002 Done already\n## Phase 2\n### Tests for User Story 1
- [ ] T003 [P] Test\n### Implementation\n- [ ] T004 [P] A\n- [ ] T005 [P] B (depends on T004)\n## Phase 3\n- [ ] T006 [P] C`);
    expect(depends(backlog)).toEqual({
      T001: [],
      T002: [],
      T003: ["T004", "T005"],
      T004: ["T001"],
      T005: ["T001", "T004"],
      T006: ["T003"],
    });
  });

  test("two big parallel phases need few edges", () => {
    const phase = (from) => Array.from({ length: 200 }, (_, n) => `- [ ] T${from + n} [P] Build a part`).join("\n");
    const { tasks } = read(`## One\n${phase(100)}\n## Two\n${phase(300)}`);
    expect(tasks.flatMap((task) => task.depends)).toHaveLength(399);
  });
});

describe("Markdown", () => {
  test("nested items are steps, and the heading is the category", () => {
    expect(read(BACKLOGS.todo).criteria[1]).toMatchObject({ steps: ["With a password"], category: "Soon" });
  });

  test("prose is cut into sections of a workable size, with nothing lost", () => {
    const huge = "A sentence about orders. ".repeat(1000);
    const { entry, context, sections } = read(
      `# Shop\n## Tech stack\nNode\n## Cart\nAdd\n## Search\nFind\n## Orders\n${huge}\n- [ ] Sign off`,
    );
    expect([entry, context, sections[0].title]).toEqual(["specify", "## Tech stack\nNode", "Shop, Cart, Search"]);
    expect(Math.max(...sections.map(({ text }) => text.length))).toBeLessThanOrEqual(8000);
    expect(sections.flatMap(({ text }) => text.match(/A sentence about orders\./g) ?? [])).toHaveLength(1000);
  });

  test("XML or JSON in an example does not decide the format", () => {
    expect(read('Import feeds.\n\n```xml\n<feature id="1">Road</feature>\n```\n').format).toBe("markdown");
    expect(read('Answer with:\n\n{"ok": true}\n\nand nothing else.').format).toBe("markdown");
  });
});
