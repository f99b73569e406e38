import { join } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { configHome } from "../home.ts";
import { MEND_CONFIG, readSettingsFile } from "./file.ts";
import type { Layer } from "./layer.ts";
import { problemsIn } from "./problems.ts";
import { settingsSchema } from "./schema.ts";

export function userConfigPath(env: NodeJS.ProcessEnv = process.env): string {
  return join(configHome(env), "slipway", "config.toml");
}

/** Reads one of Slipway's own files. A mistake is an error, since a cap or a rule that is misspelt would not hold. */
export function readOwn(path: string): Layer | undefined {
  const file = readSettingsFile(path);
  if (!file) return undefined;
  const problems = problemsIn(file.data, settingsSchema);
  if (problems.length > 0) {
    throw new UsageError(
      problems.map((problem) => `${file.where(problem.path)}: ${problem.message}`).join("\n"),
      MEND_CONFIG,
    );
  }
  return { settings: settingsSchema.parse(file.data), where: file.where };
}
