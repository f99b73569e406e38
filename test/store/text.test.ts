import { expect, test } from "vitest";
import { decodeText } from "../../src/store/text.ts";

test("reads UTF-8 and marked UTF-16 to the same text", () => {
  const text = "Café 登录";
  const little = () => Buffer.from(`\uFEFF${text}`, "utf16le");
  for (const bytes of [Buffer.from(text), Buffer.from(`\uFEFF${text}`), little(), little().swap16()])
    expect(decodeText(bytes)).toBe(text);
});
