import { unknownSetting } from "./nearest.ts";

const RENAMED = new Map([
  ["pm", "product"],
  ["bug-fixer", "fixer"],
  ["bugFixer", "fixer"],
]);

/** Slipway's name for a role of `.ai-team/`. */
export function ownRoleName(name: string): string {
  return RENAMED.get(name) ?? name;
}

/** Which roles exist is known only once their files are read, so the schema cannot check these keys. */
export function strayModels(models: Record<string, string>, roles: Record<string, unknown>): string[] {
  const known = Object.keys(roles).map((role) => `models.${role}`);
  return Object.keys(models)
    .filter((role) => !Object.hasOwn(roles, role))
    .map((role) => `Config has an ${unknownSetting(`models.${role}`, known)} It is ignored.`);
}
