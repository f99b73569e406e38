// What one of Claude Code's `Read(...)` deny rules means here. People write them for secrets, and to save tokens.

export interface ReadRule {
  /** Outside the project: no command may read these. */
  denyRead?: string[];
  /** Inside it. In Claude Code the project's own programs can still read these, and so can checks here. */
  hideFromAgents?: string[];
}

/** Hiding these would break the agent's own installs, builds and test runs. */
const TOOLS_NEED =
  /(^|\/)(node_modules|\.?venv|vendor|dist|build|out|target|coverage|__pycache__|\.(git|next|nuxt|turbo|cache))(\/|$)|[.-]lock(b|\.json|\.yaml)?$|(^|\/)go\.sum$/;
/** Any other wildcard, such as `*.svg`, tends to match what a build needs. */
const SECRET = /\.env\b|secret|credential|password|\bid_|\.(pem|key|p12|pfx|jks|keystore|tfstate|tfvars)\b/i;

/** Undefined when it cannot be enforced. `//` starts an absolute path, and `/` or `./` one in the project. */
export function readRule(pattern: string): ReadRule | undefined {
  const path = pattern.replace(/(?<=[^/.])\/(\*\*)?$/, "");
  // To search a whole disk would take too long.
  if (/^(\/\/|~)/.test(path)) return path.includes("**") ? undefined : { denyRead: [path.replace(/^\//, "")] };
  const relative = path.replace(/^\.?\//, "");
  if (TOOLS_NEED.test(relative) && !SECRET.test(relative)) return {};
  if (!relative || (relative.includes("*") && !SECRET.test(relative))) return undefined;
  if (/(^|\/)\.\.(\/|$)/.test(relative)) return { denyRead: [relative] };
  // As in a .gitignore, a bare name matches at any depth.
  return { hideFromAgents: path.includes("/") ? [relative] : [relative, `**/${relative}`] };
}
