import type { Choice, Provider } from "../agents/provider.ts";
import { routerFor } from "../agents/routing.ts";
import type { Config } from "../store/config/types.ts";
import type { Repo } from "../workspace/git/repo.ts";
import { openWorkspace, type Workspace } from "../workspace/open.ts";
import { temporalSecrets } from "./connection.ts";

/** A worker's own sandbox and keys, for all the steps that come with the same settings. */
export interface Equipment extends Workspace {
  config: Config;
  provider: Provider;
  payerOf(choice: Choice): Promise<string>;
}

export function openEquipment(
  repo: Repo,
  config: Config,
  { envFile, onNote }: { envFile?: string; onNote(text: string): void },
): Equipment {
  const router = routerFor(config, { root: repo.root, envFile });
  const payers = new Map<string, string>();
  return {
    ...openWorkspace(repo, config, { secrets: [...(envFile ? [envFile] : []), ...temporalSecrets()], onNote }),
    config,
    provider: router,
    async payerOf(choice) {
      const payer = payers.get(choice.provider) ?? (await router.account(choice.model, [choice])).payer;
      payers.set(choice.provider, payer);
      return payer;
    },
  };
}
