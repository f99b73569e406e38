import { join } from "node:path";
import { expect, test } from "vitest";
import { idFor } from "../../../src/sources/trackers/linear/ids.ts";
import { matchFeatures } from "../../../src/sources/trackers/linear/matching.ts";
import { git, scratch, writeFiles } from "../../support/repo.ts";
import { startLinear } from "./linear-server.ts";
import { specOf, trackedProject, useEnv } from "./support.ts";

const CART = "Cart: A shopper can put an item in the basket and see the total.";
const CSV = "Export as CSV: The owner can export the list of orders as CSV from the menu.";
const PDF = CSV.replaceAll("CSV", "PDF");

/** The project began with a tax feature, which the spec keeps, and with CART. CSV came later. */
function matched(text, isWhole, more = []) {
  const issues = ["Tax: It is added.", CART, CSV].map((words) => ({ id: idFor(words), text: words })).concat(more);
  const features = [issues[0].text, text].map((words) => ({ id: words, text: words }));
  const filing = {
    issues: new Map(issues.map((issue) => [issue.id, issue])),
    ids: new Map(features.map(({ id }) => [id, idFor(id)])),
    wordings: new Map(),
    founding: new Set(issues.slice(0, 2).map(({ id }) => id)),
  };
  return matchFeatures(features, filing, isWhole).get(text)?.text;
}

test.each([
  ["Cart: It holds ten things at most.", true, CART],
  ["Cart: It holds ten things at most.", false, undefined],
  ["Cart: A shopper can put items in the basket, and sees the total.", false, CART],
  ["Basket: A shopper can put items in the basket, and sees the total.", true, CART],
  ["Search: A shopper can find an item by its name.", true, undefined],
  [PDF, true, undefined],
  [PDF, false, undefined],
])("%s, in a whole spec: %s", (text, isWhole, issue) => {
  expect(matched(text, isWhole)).toBe(issue);
});

test("a title that two issues share names neither, and another tool's issue is found by its title", () => {
  expect(matched("Cart: Ten at most.", true, [{ id: "other", text: "Cart: It is saved." }])).toBeUndefined();
  expect(matched("Log in: By email.", true, [{ id: "other", text: "Log in\n\nA form." }])).toBe("Log in\n\nA form.");
});

test("a person's issue does not stand for a feature that only shares its area", () => {
  expect(matched("API: Lists come in pages.", true, [{ id: "other", text: "API: Rate limits" }])).toBeUndefined();
});

test("a reworded feature changes its issue once, and is built again; the keys come from --env-file", async () => {
  const linear = await startLinear();
  const envFile = join(scratch(), "keys");
  writeFiles(join(envFile, ".."), { keys: `LINEAR_API_KEY=${linear.env.LINEAR_API_KEY}\n` });
  useEnv({ ...linear.env, LINEAR_API_KEY: "" });
  const spec = (description) => ({ "app_spec.txt": specOf([["cart", { description }], ["tax"]]) });
  const input = { spec: "app_spec.txt", tracker: "linear", forceSpec: true };
  const project = trackedProject({ files: spec("It holds one item."), envFile });
  await project.orchestrator.build(input);
  const [cart] = linear.issues;

  writeFiles(project.dir, spec("It holds ten items."));
  expect((await project.orchestrator.build(input)).status).toBe("approved");
  expect([linear.issues.length, cart.description]).toEqual([3, "cart: It holds ten items."]);
  expect(project.built().slice(2)).toEqual(["ENG-1-v2"]);
  expect(linear.said(cart)[1]).toMatch(/Reworded in the spec[\s\S]*one item/);
  expect(cart.state.name).toBe("Shipped");

  const inClone = async (description) => {
    const dir = join(scratch(), "clone");
    git(project.dir, "clone", "-q", ".", dir);
    writeFiles(dir, spec(description));
    const clone = trackedProject({ dir, envFile, person: { approve: async () => undefined } });
    return { dir, ...(await clone.orchestrator.build(input)) };
  };
  linear.edit(cart, { description: "A person's own words." });
  await inClone("It holds ten items.");
  expect([cart.description, cart.state.name]).toEqual(["A person's own words.", "Shipped"]);
  const { dir, state } = await inClone("It holds one item.");
  expect([linear.issues.length, cart.description, cart.state.name]).toEqual([3, "cart: It holds one item.", "Next"]);
  expect(state.intakes[0].tasks.map(({ id }) => id)).toEqual(["ENG-1"]);
  expect((await trackedProject({ dir }).orchestrator.discard()).untold).toBeUndefined();
});
