import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textIn } from "../../store/files.ts";
import { configHome, type Env, homeOf } from "../../store/home.ts";
import type { Registry } from "../types.ts";
import { words } from "./private-paths.ts";
import { pick, withoutUrlCredentials } from "./user.ts";

const PUBLIC_HOSTS = words(`
  registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com npm.jsr.io pypi.org files.pythonhosted.org
  crates.io index.crates.io static.crates.io proxy.golang.org sum.golang.org`);

const ADDRESS_VARIABLE =
  /^(npm_config_registry|yarn_registry|yarn_npm_registry_server|corepack_npm_registry|goproxy|(pip|uv)_(extra_)?index_url|uv_(default_)?index|pip_find_links)$/i;
const NPM_ADDRESS = /^[ \t]*(@[^:\s]+:)?registry[ \t]*=.*/gm;
const NPM_HARMLESS = /^[ \t]*(ca|ca\[\]|cafile|strict-ssl|legacy-peer-deps|ignore-scripts)[ \t]*=.*/gm;
const NPM_CREDENTIAL = /^[ \t]*(\/\/\S+:)?(_auth|_authToken|_password|key|keyfile)[ \t]*=.*/gm;
const PIP_ADDRESS = /^((extra[-_])?index[-_]url|find[-_]links)[ \t]*[=:].*(\r?\n[ \t]+\S.*)*/gm;
const GO_SETTING = /^(GO(?:PROXY|SUMDB|PRIVATE|NOPROXY|NOSUMDB))=(.*)/gm;

export interface Registries {
  /** As `host` or `host:port`. */
  hosts: string[];
  /** Of registries on this machine's loopback. */
  ports: number[];
  /** The user's registry settings without their credentials. */
  env: Record<string, string>;
  /** The same with credentials, for set-up alone. */
  setupEnv: Record<string, string>;
  setupFiles: string[];
  credentials: Registry[];
}

/** Reads the user's own npm, pip and Go settings, and leaves copies without credentials in `folder`. */
export function findRegistries(user: Env, folder: string): Registries {
  const home = homeOf(user);
  const npmFile = user.NPM_CONFIG_USERCONFIG || user.npm_config_userconfig || join(home, ".npmrc");
  const pipFolders = [join(configHome(user), "pip"), join(home, "Library/Application Support/pip"), join(home, ".pip")];
  const pipFile = user.PIP_CONFIG_FILE || pipFolders.map((path) => join(path, "pip.conf")).find(existsSync);
  const npm = textIn(npmFile);
  const pip = pipFile ? textIn(pipFile) : "";
  const variables = { ...goSettings(user), ...pick(user, (name) => ADDRESS_VARIABLE.test(name)) };
  const npmAddresses = npm.match(NPM_ADDRESS) ?? [];
  const pipAddresses = `${textIn("/etc/pip.conf")}\n${pip}`.match(PIP_ADDRESS) ?? [];

  const urls = [...npmAddresses, ...pipAddresses, ...Object.values(variables)]
    .flatMap((setting) => setting.match(/https?:\/\/[^\s,|"']+/g) ?? [])
    .flatMap((address) => URL.parse(address) ?? []);
  const isLocal = (url: URL): boolean => ["localhost", "127.0.0.1"].includes(url.hostname);
  const copy = (name: string, text: string): string => {
    writeFileSync(join(folder, name), withoutUrlCredentials(text));
    return join(folder, name);
  };
  const npmCredentials = npm.match(NPM_CREDENTIAL)?.join("\n") ?? "";
  const hasLogin = (names: RegExp, text = ""): boolean =>
    [text, ...Object.values(pick(variables, (name) => names.test(name)))].some(
      (setting) => withoutUrlCredentials(setting) !== setting,
    );
  const lent = {
    // Some registries take their token in the address, from a variable.
    npm: npmCredentials !== "" || npmAddresses.some((line) => line.includes("${")) || hasLogin(/npm|yarn/i, npm),
    pip: hasLogin(/^(pip|uv)_/i, pip),
    go: hasLogin(/^go/i),
  };
  // Yarn stops at a project's setting that names a variable which is not set, even where it needs no token.
  const blanks = Object.keys(pick(user, (name) => npmCredentials.includes(`\${${name}}`))).map((name) => [name, ""]);
  return {
    hosts: [...PUBLIC_HOSTS, ...urls.filter((url) => !isLocal(url)).map((url) => url.host)],
    ports: urls.filter((url) => isLocal(url) && url.port).map((url) => Number(url.port)),
    env: {
      ...Object.fromEntries(blanks),
      ...Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, withoutUrlCredentials(value)])),
      NPM_CONFIG_USERCONFIG: copy("npmrc", [...npmAddresses, ...(npm.match(NPM_HARMLESS) ?? [])].join("\n")),
      ...(pip && { PIP_CONFIG_FILE: copy("pip.conf", pip) }),
    },
    setupEnv: {
      ...pick(user, (name) => npm.includes(`\${${name}}`)),
      ...variables,
      ...(npm && { NPM_CONFIG_USERCONFIG: npmFile }),
      ...(pipFile && { PIP_CONFIG_FILE: pipFile }),
    },
    setupFiles: pipFile ? [npmFile, pipFile] : [npmFile],
    credentials: (["npm", "pip", "go"] as const).filter((registry) => lent[registry]),
  };
}

/** What `go env -w` wrote. Go looks for it under HOME, which is another folder in the sandbox. */
function goSettings(user: Env): Record<string, string> {
  const folder = process.platform === "darwin" ? join(homeOf(user), "Library/Application Support") : configHome(user);
  const settings = textIn(user.GOENV || join(folder, "go/env")).matchAll(GO_SETTING);
  return Object.fromEntries([...settings].map(([, name = "", value = ""]) => [name, user[name] || value]));
}
