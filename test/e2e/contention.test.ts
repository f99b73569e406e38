import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edits, mockProject } from "../support/mock.ts";
import { git } from "../support/repo.ts";
import { planOf } from "../support/team.ts";

const NAMES = Array.from({ length: 24 }, (_, index) => `route${index + 1}`);
const ROUTER = "export const routes = [\n];\n";

test("24 tasks that all edit one router file and one manifest lose no edit", async ({ annotate }) => {
  let resolved = 0;
  const { dir, orchestrator, events, calls } = mockProject({
    files: {
      "router.js": ROUTER,
      "plan.md": planOf(Object.fromEntries(NAMES.map((name) => [name, []]))),
    },
    roles: {
      developer(request) {
        const read = (path) => readFileSync(join(request.cwd, path), "utf8");
        const [name, router, manifest] = [request.task, read("router.js"), JSON.parse(read("package.json"))];
        if (router.includes(`"${name}"`)) {
          resolved += Number(router.includes("<<<<<<<"));
          const bothSides = router.replace(/^\|{7}[\s\S]*?^={7}\n/gm, "").replace(/^(<{7}|={7}|>{7}).*\n/gm, "");
          return edits(request, { "router.js": bothSides });
        }
        manifest.scripts[`route:${name}`] = `node router.js ${name}`;
        return edits(request, {
          "router.js": router.replace("];", `  "${name}",\n];`),
          "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
        });
      },
    },
  });

  const built = await orchestrator.build({ spec: "plan.md" }, { lanes: 8 });
  expect(built.status, built.reasons.join()).toBe("approved");
  const show = (path) => git(dir, "show", `${built.branch}:${path}`);
  expect(
    show("router.js")
      .match(/route\d+/g)
      .sort(),
  ).toEqual(NAMES.toSorted());
  expect(show("router.js")).not.toMatch(/^[<=>|]{7}/m);
  expect(Object.keys(JSON.parse(show("package.json")).scripts).sort()).toEqual(
    [...NAMES.map((name) => `route:${name}`), "test"].sort(),
  );

  const conflicts = events.flatMap((event) => (event.type === "queue.merged" ? event.conflicts : []));
  const sessions = calls("developer").length;
  await annotate(`${sessions} developer sessions, ${conflicts.length} conflicts, ${calls().length} sessions in all`);
  expect(resolved).toBeGreaterThan(0);
  expect(conflicts.flatMap(({ paths }) => paths)).not.toContain("package.json");
  // Conflicts must not grow with the square of the tasks.
  expect(sessions).toBeLessThanOrEqual(3 * NAMES.length);
}, 400_000);
