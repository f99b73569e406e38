// For a global install from git, npm runs a second global install in its temporary clone, to prepare it. That needs two
// remedies. The second install collides with the first while that unpacks dependencies: a package that bundles one is
// unpacked before any other, which is the only reason for `bundleDependencies` in package.json. The other is below.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

/** The second install links the package's place to the clone, so all that the first unpacks there goes with the clone. */
export function unlinkClone(root, env) {
  // npm sets this only while it prepares a clone, so a person's own `npm link` is left alone.
  if (!env._PACOTE_NO_PREPARE_ || !env.npm_config_global_prefix) return;
  const place = join(env.npm_config_global_prefix, "lib", "node_modules", "slipway");
  if (!existsSync(place) || realpathSync(place) !== realpathSync(root)) return;
  unlinkSync(place);
  mkdirSync(place);
}
