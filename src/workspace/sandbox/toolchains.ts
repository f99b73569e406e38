import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { unique } from "../../core/lists.ts";
import { type Env, homeOf, packageRoot } from "../../store/home.ts";
import { isWithin, realPath } from "./paths.ts";
import { words } from "./private-paths.ts";
import { pick } from "./user.ts";

/** Tools look for these under HOME, which is another folder in the sandbox. */
const USUAL_PLACES: Record<string, string[]> = {
  NVM_DIR: [".nvm"],
  VOLTA_HOME: [".volta"],
  NODENV_ROOT: [".nodenv"],
  PYENV_ROOT: [".pyenv"],
  RBENV_ROOT: [".rbenv"],
  RUSTUP_HOME: [".rustup"],
  SDKMAN_DIR: [".sdkman"],
  ASDF_DATA_DIR: [".asdf"],
  MISE_DATA_DIR: [".local/share/mise"],
  MISE_GLOBAL_CONFIG_FILE: [".config/mise/config.toml"],
  UV_PYTHON_INSTALL_DIR: [".local/share/uv/python"],
  PLAYWRIGHT_BROWSERS_PATH: [".cache/ms-playwright", "Library/Caches/ms-playwright"],
  PUPPETEER_CACHE_DIR: [".cache/puppeteer"],
  CYPRESS_CACHE_FOLDER: [".cache/Cypress", "Library/Caches/Cypress"],
};

const PATH_SETTINGS = words(`
  JAVA_HOME GOROOT DOTNET_ROOT DEVELOPER_DIR SDKROOT ASDF_DIR NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR PIP_CERT
  CURL_CA_BUNDLE REQUESTS_CA_BUNDLE GIT_SSL_CAINFO CARGO_HTTP_CAINFO NIX_SSL_CERT_FILE`);

const PLAIN_SETTINGS = words(`
  LANG LANGUAGE LC_ALL LC_CTYPE TZ USER LOGNAME PYENV_VERSION RBENV_VERSION NODENV_VERSION RUSTUP_TOOLCHAIN GOTOOLCHAIN
  GOFLAGS GOSUMDB GOPRIVATE GONOSUMDB UV_NATIVE_TLS COREPACK_INTEGRITY_KEYS`);

export interface Toolchains {
  env: Record<string, string>;
  /** They stay readable even under a hidden folder. */
  paths: string[];
}

export function findToolchains(user: Env, checkout: string): Toolchains {
  const home = homeOf(user);
  const located = pick(user, (name) => PATH_SETTINGS.includes(name));
  for (const [name, places] of Object.entries(USUAL_PLACES)) {
    const path = user[name] || places.map((place) => join(home, place)).find(existsSync);
    if (path) located[name] = path;
  }
  // The checkout's `node_modules/.bin` or virtual environment must not stand in for the lane's.
  const searched = (user.PATH ?? "/usr/bin:/bin")
    .split(":")
    .filter((folder) => isAbsolute(folder) && !isWithin(realPath(folder), checkout));
  const path = unique([...searched, dirname(process.execPath)]);
  const userBase = join(home, ".local");
  return {
    env: {
      ...pick(user, (name) => PLAIN_SETTINGS.includes(name)),
      ...located,
      ...(existsSync(join(userBase, "lib")) && { PYTHONUSERBASE: userBase }),
      PATH: path.join(":"),
    },
    paths: [
      ...Object.values(located).filter(isAbsolute),
      ...path,
      join(process.execPath, "../../lib/node_modules"),
      ...ownFiles(checkout),
    ],
  };
}

/** Slipway's test reporters and app host run inside, with packages that may be installed in any folder above. */
function ownFiles(checkout: string): string[] {
  const root = realPath(packageRoot);
  const code = fileURLToPath(new URL("../..", import.meta.url));
  const files = isWithin(checkout, root) ? [code, join(root, "package.json")] : [root];
  for (let folder = root; folder !== "/"; folder = dirname(folder)) files.push(join(folder, "node_modules"));
  return files;
}
