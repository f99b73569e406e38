import { join } from "node:path";
import { expect, test } from "vitest";
import { readText } from "../../src/store/text.ts";
import { scratch, writeFiles } from "../support/repo.ts";

test("reads UTF-8 and marked UTF-16 to the same text", async () => {
  const [dir, text] = [scratch(), "Café 登录"];
  const little = () => Buffer.from(`\uFEFF${text}`, "utf16le");
  const files = { plain: text, marked: `\uFEFF${text}`, little: little(), big: little().swap16() };
  writeFiles(dir, files);
  for (const name of Object.keys(files)) expect(await readText(join(dir, name))).toBe(text);
});
