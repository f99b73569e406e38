import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";
import { loadEnv } from "../../../agents/endpoints/env-files.ts";
import { UsageError } from "../../../core/errors.ts";
import { requireSafeAddress } from "../address.ts";

export interface LinearSettings {
  apiKey: string;
  apiUrl?: string;
  team?: string;
}

/** The key and team may be in `.slipway/.env`. The address comes from the environment alone. */
export async function linearSettings(root: string): Promise<LinearSettings> {
  // It refuses that file when it comes from git.
  await loadEnv({ root });
  const path = join(root, ".slipway", ".env");
  const file = existsSync(path) ? parse(readFileSync(path)) : {};
  const setting = (name: string): string | undefined => (process.env[name] || file[name])?.trim() || undefined;
  const apiKey = setting("LINEAR_API_KEY");
  if (!apiKey)
    throw new UsageError(
      "LINEAR_API_KEY is not set.",
      "Put a personal API key in the environment or in .slipway/.env.",
    );
  if (/[^!-~]/.test(apiKey)) throw new UsageError("LINEAR_API_KEY holds a space or a character that no key has.");
  const apiUrl = process.env.LINEAR_API_URL || undefined;
  if (apiUrl) requireSafeAddress("LINEAR_API_URL", apiUrl);
  return { apiKey, apiUrl, team: setting("LINEAR_TEAM_ID") };
}
