import { lstatSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { unlinkClone } from "../../scripts/global-from-git.mjs";
import { scratch } from "../support/repo.ts";

test("only npm's own link to its temporary clone gives way to a folder", () => {
  const [clone, prefix] = [scratch(), scratch()];
  const place = join(prefix, "lib", "node_modules", "slipway");
  mkdirSync(dirname(place), { recursive: true });
  symlinkSync(clone, place);
  const linking = { npm_config_global_prefix: prefix };
  const preparing = { ...linking, _PACOTE_NO_PREPARE_: "git+file:///slipway" };

  unlinkClone(clone, linking);
  unlinkClone(scratch(), preparing);
  expect(lstatSync(place).isSymbolicLink()).toBe(true);
  unlinkClone(clone, preparing);
  expect(lstatSync(place).isDirectory()).toBe(true);
});
