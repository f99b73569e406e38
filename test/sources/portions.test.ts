import fc from "fast-check";
import { expect, test } from "vitest";
import { portions } from "../../src/sources/portions.ts";

const block = (name, bullets) => `<${name}>\n${"- It does a thing\n".repeat(bullets)}</${name}>`;

test("a section that is to give many features is shared out at its tags", () => {
  const section = { title: "all", text: ["cart", "search", "admin"].map((name) => block(name, 25)).join("\n\n") };
  expect(portions([section]).map(({ title }) => title)).toEqual(["cart", "search", "admin"]);
  expect(portions([section], 20)).toEqual([section]);
});

test("no text is lost, and there are never more sections than features", () => {
  const sections = fc.array(fc.array(fc.nat(40), { minLength: 1, maxLength: 6 }), { maxLength: 6 });
  const whole = (parts) => parts.map(({ text }) => text).join("\n\n");
  const holds = (sizes, features) => {
    const given = sizes.map((blocks) => ({ title: "part", text: blocks.map((n) => block("area", n)).join("\n\n") }));
    const made = portions(given, features);
    expect(whole(made)).toBe(whole(given));
    expect(made.length).toBeLessThanOrEqual(features);
  };
  fc.assert(fc.property(sections, fc.integer({ min: 1, max: 300 }), holds), { seed: 1 });
});
