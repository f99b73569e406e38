import { join } from "node:path";

/** What every command gets. Package managers keep their caches under HOME, so that one folder serves them all. */
export function placeEnv(place: { tmp: string; cache: string; port: number }): Record<string, string> {
  return {
    HOME: place.cache,
    TMPDIR: place.tmp,
    PORT: String(place.port),
    CI: "true",
    SHELL: "/bin/bash",
    TERM: "dumb",
    // These win over the user's `.npmrc`, whose folders would be read-only.
    npm_config_cache: join(place.cache, ".npm"),
    npm_config_update_notifier: "false",
    // It cannot link from one mount to another, and would keep a store in each lane. Only pnpm 11 and newer read this.
    pnpm_config_store_dir: join(place.cache, ".pnpm-store"),
    COREPACK_ENABLE_DOWNLOAD_PROMPT: "0",
    COREPACK_ENABLE_AUTO_PIN: "0",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    // The user's own git config, which may have said so, is hidden.
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "safe.directory",
    GIT_CONFIG_VALUE_0: "*",
    // Installers of git hooks would fail on the read-only git folder.
    HUSKY: "0",
    HUSKY_SKIP_INSTALL: "1",
    LEFTHOOK: "0",
    SKIP_INSTALL_SIMPLE_GIT_HOOKS: "1",
  };
}

/** A `prepare` script that runs `git config core.hooksPath …` writes to this file instead, and succeeds. */
export function setupEnv(tmp: string): Record<string, string> {
  return { GIT_CONFIG: join(tmp, "setup.gitconfig") };
}
