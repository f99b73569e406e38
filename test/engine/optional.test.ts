import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../src/store/home.ts";
import { addCommand, importOptional, manifestIn } from "../../src/store/optional.ts";
import { scratch, writeFiles } from "../support/repo.ts";

test("a default install has no heavy package", () => {
  const { peerDependencies, peerDependenciesMeta, dependencies, devDependencies } = manifestIn(packageRoot);
  expect(peerDependencies).toHaveProperty(["@openai/codex-sdk"]);
  for (const name of Object.keys(peerDependencies)) {
    expect(peerDependenciesMeta[name]).toEqual({ optional: true });
    expect({ ...dependencies, ...devDependencies }).not.toHaveProperty([name]);
  }
});

test("a missing package names the command that adds it, and is found where that puts it", async () => {
  const env = { SLIPWAY_PACKAGES: scratch() };
  await expect(importOptional("heavy", env)).rejects.toMatchObject({
    name: "UsageError",
    hint: `Run: npm install --prefix ${env.SLIPWAY_PACKAGES} heavy`,
  });
  writeFiles(env.SLIPWAY_PACKAGES, {
    "node_modules/heavy/package.json": JSON.stringify({ exports: { ".": { import: "./a.mjs" } } }),
    "node_modules/heavy/a.mjs": "export const weight = 400;",
  });
  expect(await importOptional("heavy", env)).toMatchObject({ weight: 400 });
});

test("the command suits the way that Slipway was installed", () => {
  const dir = scratch();
  writeFiles(dir, { "app/package.json": "{}", "app/pnpm-lock.yaml": "", "_npx/1f/package.json": "{}" });
  const command = (root, name = "opencode-ai") => addCommand([name], { HOME: "/home/me" }, join(dir, root));
  const underPnpm = "app/node_modules/.pnpm/slipway@1/node_modules/slipway";
  expect(command(underPnpm, "@openai/codex-sdk")).toContain(`cd ${dir}/app && pnpm add -D '@openai/codex-sdk@`);
  for (const root of [underPnpm, "_npx/1f/node_modules/slipway", "lib/node_modules/slipway", "clone"]) {
    expect(command(root)).toContain("npm install --prefix /home/me/.local/share/slipway-packages 'opencode-ai@");
  }
});
