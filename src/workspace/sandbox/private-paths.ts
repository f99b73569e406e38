import { isAbsolute, join } from "node:path";
import { configHome, type Env, homeOf, stateHome } from "../../store/home.ts";

const IN_HOME = `
  .ssh .gnupg .aws .azure .kube .docker .oci .terraform.d .terraformrc .vault-token .password-store .1password .pki
  .netrc .git-credentials .gitconfig .npmrc .yarnrc .yarnrc.yml .bunfig.toml .pypirc .pip .pgpass .my.cnf .s3cfg .boto
  .cargo/credentials .cargo/credentials.toml .gem/credentials .bundle/config .m2/settings.xml .gradle/gradle.properties
  .composer/auth.json .nuget/NuGet .cache/huggingface/token .cache/huggingface/stored_tokens .fly .netlify .wrangler
  .claude .claude.json .claude.json.backup .anthropic .codex .gemini .cursor .env .envrc
  .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .bash_history .zsh_history .python_history .psql_history
  .node_repl_history .mysql_history .Xauthority .mozilla .thunderbird .colima .lima .orbstack
  .local/share/keyrings .local/share/fish .local/share/opencode .local/share/uv/credentials .local/share/com.vercel.cli
  Library/Keychains Library/Cookies Library/Mail Library/Messages Library/Safari`;

const IN_APPLICATION_SUPPORT = `
  Google Firefox BraveSoftware Claude Code Cursor com.vercel.cli pip pypoetry/auth.toml go/env`;

const IN_CONFIG = `
  slipway anthropic claude gh hub glab-cli github-copilot git/credentials git/config gcloud doctl hcloud rclone op sops
  configstore containers helm netlify .wrangler stripe pip pnpm/rc uv/uv.toml pypoetry/auth.toml composer/auth.json
  go/env fish environment.d google-chrome chromium BraveSoftware Code Cursor`;

const NAMED_BY = `
  CLAUDE_CONFIG_DIR CODEX_HOME GH_CONFIG_DIR GNUPGHOME KUBECONFIG DOCKER_CONFIG NETRC SSH_AUTH_SOCK XDG_RUNTIME_DIR
  AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR CLOUDSDK_CONFIG
  GOOGLE_APPLICATION_CREDENTIALS XAUTHORITY GOENV`;

export function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** Where credentials are usually kept, and the lanes of every repository. */
export function privatePaths(env: Env): string[] {
  const home = homeOf(env);
  return [
    ...words(IN_HOME).map((path) => join(home, path)),
    ...words(IN_APPLICATION_SUPPORT).map((path) => join(home, "Library/Application Support", path)),
    ...words(IN_CONFIG).flatMap((path) => [join(configHome(env), path), join(home, ".config", path)]),
    ...words(NAMED_BY).flatMap((name) => env[name]?.split(":").filter(isAbsolute) ?? []),
    ...(env.DOCKER_HOST?.match(/(?<=^unix:\/\/)\/.+/) ?? []),
    stateHome(env),
  ];
}
