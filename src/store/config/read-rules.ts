// What one of Claude Code's `Read(...)` deny rules means here. People write them for secrets, and to save tokens.

export interface ReadRule {
  /** Outside the project: no command may read these. */
  denyRead?: string[];
  /** Inside it. In Claude Code the project's own programs can still read these, and so can checks here. */
  hideFromAgents?: string[];
}

/** The agent's own installs, builds and test runs need these, so they become globs, which programs can read. */
const TOOLS_NEED =
  /(^|\/)(node_modules|\.?venv|vendor|dist|build|out|target|coverage|__pycache__|\.(git|next|nuxt|turbo|cache)|go\.sum|[^/]+[.-]lock(b|\.json|\.yaml)?)$/;

/** Undefined when it cannot be followed. `//` starts an absolute path, and `/` or `./` one in the project. */
export function readRule(pattern: string): ReadRule | undefined {
  const path = pattern.replace(/(?<=[^/.])\/(\*\*)?$/, "");
  // To search a whole disk would take too long.
  if (/^(\/\/|~)/.test(path)) return path.includes("**") ? undefined : { denyRead: [path.replace(/^\//, "")] };
  const relative = path.replace(/^\.?\//, "");
  if (/^(!|\**$)/.test(relative)) return undefined;
  if (/(^|\/)\.\.(\/|$)/.test(relative)) return { denyRead: [relative] };
  const here = TOOLS_NEED.test(relative) ? `${relative}/**` : relative;
  // As in a .gitignore, a bare name matches at any depth.
  return { hideFromAgents: path.includes("/") ? [here] : [here, `**/${relative}`] };
}
