import { expect, test } from "vitest";
import { newCriteria } from "../../src/sources/grow.ts";

const known = [
  { id: "1", text: "Users can log in.", steps: ["Open /login"] },
  { id: "2", text: "The total is > 0" },
];

test("drops repeats, renames collisions and follows both in dependencies", () => {
  const incoming = [
    { id: "a", text: "users can  LOG IN", steps: ["Open /login."] },
    { id: "1", text: "The total is < 0", depends: ["a"] },
    { id: "3", text: "Users can log in.", steps: ["Use a passkey"], depends: ["1", "2"] },
    { id: "4", text: "the total is < 0" },
  ];
  const added = newCriteria(known, incoming);
  expect(added.map(({ id, depends }) => [id, depends])).toEqual([
    ["5", ["1"]],
    ["3", ["5", "2"]],
  ]);
  expect(newCriteria([...known, ...added], incoming)).toEqual([]);
  expect(incoming[1]).toMatchObject({ id: "1", depends: ["a"] });
});
