import { type EnvSources, loadKey } from "../../../agents/endpoints/env-files.ts";
import { UsageError } from "../../../core/errors.ts";
import { requireSafeAddress } from "../address.ts";

export interface LinearSettings {
  apiKey: string;
  apiUrl?: string;
  team?: string;
}

/** The key and team come from where the model's keys do. The address comes from the environment alone. */
export async function linearSettings(sources: EnvSources): Promise<LinearSettings> {
  const apiKey = await loadKey("LINEAR_API_KEY", sources);
  if (!apiKey)
    throw new UsageError(
      "LINEAR_API_KEY is not set.",
      "Put a personal API key in the environment or in .slipway/.env, or name its file with --env-file.",
    );
  if (/[^!-~]/.test(apiKey)) throw new UsageError("LINEAR_API_KEY holds a space or a character that no key has.");
  const apiUrl = process.env.LINEAR_API_URL || undefined;
  if (apiUrl) requireSafeAddress("LINEAR_API_URL", apiUrl);
  return { apiKey, apiUrl, team: await loadKey("LINEAR_TEAM_ID", sources) };
}
