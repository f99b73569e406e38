const RENAMED = new Map([
  ["pm", "product"],
  ["bug-fixer", "fixer"],
  ["bugFixer", "fixer"],
]);

/** Slipway's name for a role of `.ai-team/`. */
export function ownRoleName(name: string): string {
  return RENAMED.get(name) ?? name;
}
