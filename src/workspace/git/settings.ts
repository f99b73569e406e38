import { unique } from "../../core/lists.ts";
import { fields } from "./run.ts";

/** What the user's git config means for the engine. */
export interface Settings {
  identity: { name: string; email: string };
  signs: boolean;
  hasLfs: boolean;
  /** Filters that lanes do without, as one may run a script from the work tree, which there is an agent's. */
  skippedFilters: string[];
  /** Those of them without which a file must not be stored, because they encrypt it, say. */
  vitalFilters: string[];
  /** For every command. */
  overrides: Record<string, string>;
}

/** Reads the output of `git config --list -z`. */
export function readSettings(listing: Buffer): Settings {
  const config = new Map(
    fields(listing).map((entry) => {
      const [key = "", value = "true"] = entry.split("\n");
      return [key, value];
    }),
  );
  const named = (pattern: RegExp) => unique([...config.keys()].flatMap((key) => pattern.exec(key)?.[1] ?? []));
  const filters = named(/^filter\.(.+)\.(?:clean|smudge|process)$/);
  const identity = {
    name: config.get("user.name") || "Slipway",
    email: config.get("user.email") || process.env.EMAIL || "slipway@localhost",
  };
  const overrides: Record<string, string> = { "user.name": identity.name, "user.email": identity.email };
  // A merge driver would run in the user's checkout, on what agents wrote.
  for (const driver of named(/^merge\.(.+)\.driver$/)) {
    overrides[`merge.${driver}.driver`] = "git merge-file -L landed -L base -L yours %A %O %B";
  }
  // Since git 2.54 a hook can be a setting, which `core.hooksPath` does not turn off.
  for (const hook of named(/^hook\.(.+)\.command$/)) overrides[`hook.${hook}.enabled`] = "false";
  const isOn = (key: string) => /^(true|yes|on|1)$/i.test(config.get(key) ?? "");
  const skippedFilters = filters.filter((name) => name !== "lfs");
  return {
    identity,
    signs: isOn("commit.gpgsign"),
    hasLfs: filters.includes("lfs"),
    skippedFilters,
    // nbstripout calls itself required, and only tidies.
    vitalFilters: skippedFilters.filter(
      (name) => name.includes("crypt") || (isOn(`filter.${name}.required`) && name !== "nbstripout"),
    ),
    overrides,
  };
}
