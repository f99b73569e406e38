import { parseSource } from "../../src/sources/read.ts";

export const read = (text, name = "source") => parseSource(Buffer.from(text), name);
export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

export const finishing = ({ tasks, criteria }) => ({
  tasks: tasks.map(({ id }) => id),
  criteria: criteria.map(({ id }) => ({ id, passes: true, at: "2027-01-01", notes: "Seen to work" })),
});

/** Each has two items, of which the first is done. */
export const BACKLOGS = {
  feature_list: json([
    { description: "The café has a menu", steps: ["Open /menu"], passes: true },
    { description: "用户可以登录", steps: ["Open /login"], passes: false },
  ]),
  prd: json({
    userStories: [
      { id: "US-1", title: "Café menu", acceptanceCriteria: ["It lists drinks", "It has prices"], passes: true },
      { id: "US-2", title: "用户可以登录", dependsOn: ["US-1"], passes: false },
    ],
  }),
  taskmaster: json({
    master: {
      tasks: [
        { id: 1, title: "Café menu", status: "done", dependencies: [], testStrategy: "It lists all drinks" },
        {
          id: "2",
          title: "用户可以登录",
          status: "pending",
          dependencies: ["1.1"],
          subtasks: [{ id: 1, title: "Form", status: "pending" }],
        },
      ],
    },
  }),
  sprint: `---
approved: true
status: active
max_budget_usd: 7.5
---

### [x] menu

The café has a menu.

### [ ] login [depends: menu] [attempts: 2] [status: failed] [error: expected [1, 2]]

用户可以登录

**Done**: the login test passes.
`,
  "spec-kit":
    "## Phase 1\n\n- [X] T001 Add the café menu\n- [ ] T002 [P] [US1] 用户可以登录\n\n## Checks\n\n- [ ] Not a task\n",
  todo: "## Soon\n\n- [x] Add the café menu\n- [ ] 用户可以登录\n  - [ ] With a password\n",
};

export const XML = `<!-- <feature_0>not one</feature_0> -->
<project_specification>
  <project_name>Café &amp; bar</project_name>
  <overview>Food & drink in <100ms, kept in a Vec<String>.</overview>
  <feature_count>2</feature_count>
  <core_features>
    <feature_1>
      <title>Menu</title>
      <description>Shows /menu/<id> when price < 5</description>
      <priority>2 (high)</priority>
      <category>frontend</category>
      <test_steps>
        1. Open the menu
           on a phone
        2. See drinks
      </test_steps>
    </feature_1>
    <category name="Accounts">
      <feature id="login" depends_on="feature_1">用户可以登录</feature>
    </category>
  </core_features>
</project_specification>
`;

/** Ways in which people save the same text. */
export const SAVED_AS = {
  "a byte order mark": (text) => Buffer.from(`\uFEFF${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  "UTF-16LE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "blank lines on top": (text) => Buffer.from(`\n\n${text}`),
  "a title on top": (text) => Buffer.from(`My backlog\n\n${text}`),
};
