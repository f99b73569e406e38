import type { Config } from "./types.ts";

export const DEFAULT_PROVIDER = "claude";

const SENSITIVE_WORDS =
  "auth,Auth,login,Login,session,Session,password,Password,permission,Permission,secret,Secret,credential,Credential," +
  "crypto,Crypto,security,Security,payment,Payment,billing,Billing";

const SENSITIVE_PATHS = [
  `**/*{${SENSITIVE_WORDS}}*`,
  `**/*{${SENSITIVE_WORDS}}*/**`,
  "**/{migrations,migrate,terraform,k8s,helm}/**",
  "**/{.env,.env.*,.npmrc,.pypirc,CODEOWNERS}",
  "**/{Dockerfile*,*.dockerfile,docker-compose*,compose.yml,compose.yaml}",
  "**/*.{pem,key,tf,sql}",
  "{.github,.circleci,.buildkite,.ci,.husky,.githooks,.claude}/**",
  "{.gitlab-ci.yml,Jenkinsfile,azure-pipelines.yml,.mcp.json}",
];

export function defaultConfig(): Config {
  return {
    provider: DEFAULT_PROVIDER,
    roleProviders: {},
    providers: {},
    models: {},
    lanes: 8,
    budgetUsd: 25,
    unpricedTokens: 50_000_000,
    prices: {},
    maxRounds: 5,
    maxAttempts: 3,
    maxSprints: 5,
    mode: "auto",
    specialists: [],
    timeoutMinutes: 60,
    // A model that thinks at length can send nothing for minutes.
    stallSeconds: 600,
    checkTimeoutSeconds: 900,
    waive: [],
    copy: [],
    env: {},
    review: { batchTasks: 8, batchLines: 1500, sensitivePaths: [...SENSITIVE_PATHS] },
    app: { readyPath: "/", readySeconds: 120 },
    sandbox: {
      enabled: true,
      allowHosts: [],
      allowPorts: [],
      allowRead: [],
      allowWrite: [],
      denyRead: [],
      hideFromAgents: [],
      passEnv: [],
    },
    commands: { deny: [] },
    notify: { desktop: false },
    mcpServers: {},
    warnings: [],
  };
}
