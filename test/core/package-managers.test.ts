import { expect, test } from "vitest";
import { nodeManager } from "../../src/core/package-managers.ts";

test.each([
  [[], undefined, undefined],
  [["pnpm-workspace.yaml"], undefined, "pnpm"],
  [["pnpm-workspace.yaml", "yarn.lock"], undefined, "yarn"],
  [["package-lock.json", "bun.lockb"], undefined, "bun"],
  [["package-lock.json"], "yarn@4.5.0", "yarn"],
  [["npm-shrinkwrap.json"], "other@1.0.0", "npm"],
])("a folder with %j that declares %s asks for %s", (files, declared, manager) => {
  expect(nodeManager((file) => files.includes(file), declared)).toBe(manager);
});
