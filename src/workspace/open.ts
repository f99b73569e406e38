import type { Config } from "../store/config/types.ts";
import type { Repo } from "./git/repo.ts";
import type { Lanes } from "./lanes/lanes.ts";
import type { Sandbox } from "./sandbox/sandbox.ts";

export interface Workspace {
  /** Opens the sandbox on the first call, so that a command with nothing to run never pays for it. */
  lanes(): Promise<Lanes>;
  close(): Promise<void>;
}

export interface WorkspaceOptions {
  /** Files to hide from sandboxed commands. */
  secrets?: string[];
  onNote?(text: string): void;
}

export function openWorkspace(repo: Repo, config: Config, { secrets, onNote }: WorkspaceOptions = {}): Workspace {
  let opening: Promise<{ sandbox: Sandbox; lanes: Lanes }> | undefined;
  const open = async (): Promise<{ sandbox: Sandbox; lanes: Lanes }> => {
    const [{ openSandbox }, { Lanes }] = await Promise.all([
      import("./sandbox/sandbox.ts"),
      import("./lanes/lanes.ts"),
    ]);
    const sandbox = await openSandbox({ config, checkout: repo.root, gitDir: repo.gitDir, home: repo.home, secrets });
    return { sandbox, lanes: new Lanes({ repo, sandbox, config, onNote }) };
  };
  return {
    async lanes() {
      opening ??= open();
      return (await opening).lanes;
    },
    async close() {
      const opened = await opening?.catch(() => undefined);
      await opened?.lanes.close().finally(() => opened.sandbox.close());
    },
  };
}
