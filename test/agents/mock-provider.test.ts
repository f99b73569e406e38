import { expect, test } from "vitest";
import { MockProvider } from "../../src/agents/mock-provider.ts";

const request = (role) => ({ role, cwd: "/lane", signal: new AbortController().signal });

test("a role is answered by a fixed output, a list in turn, or a function", async () => {
  const provider = new MockProvider({ a: { n: 0 }, b: [{ n: 1 }, { n: 2 }], c: async ({ cwd }) => ({ n: cwd }) });
  const outputs = [];
  for (const role of "aabbbc") outputs.push((await provider.run(request(role))).output.n);
  expect(outputs).toEqual([0, 0, 1, 2, 2, "/lane"]);
  expect(provider.calls.map(({ role }) => role).join("")).toBe("aabbbc");
});

test("a role with no handler is named", async () => {
  await expect(new MockProvider({ qa: {} }).run(request("planner"))).rejects.toThrow(/no handler.*"planner"/);
});
