// What a path is to the checks, for Node, Python, Go and Rust.
import { basename } from "node:path/posix";
import { NODE_LOCKFILES } from "../../core/package-managers.ts";

const anyOf =
  (...patterns: RegExp[]) =>
  (path: string) =>
    patterns.some((pattern) => pattern.test(path));

const inTestFolder = anyOf(/(^|\/)(tests?|e2e|cypress|testdata|__(tests|mocks|snapshots|fixtures)__)\//);
const isNamedAsTest = anyOf(
  /\.(test|spec|cy|e2e|e2e-spec)\.[cm]?[jt]sx?$/,
  /(^|[/_-])test\.[cm]?js$/,
  /^test-(?!utils?|helpers?|setup)[^/]*\.[cm]?js$/,
  /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/,
  /_test\.(go|[cm]?tsx?|jsx)$/,
  /(^|\/)(tests|[^/]*_tests?)\.rs$/,
);
const isNamedAsSupport = anyOf(/\.(snap|golden)$/, /-snapshots\//, /(^|\/)test-?(utils?|helpers?)(\/|\.\w+$)/i);

/** A web app may well have a page at `/tests`. */
const isRoute = anyOf(
  /(^|\/)(app|pages|routes)\/(.*\/)?tests?\/(.*\/)?\+?(page|route|layout|index|server|\[\w+\])\.\w+$/,
);

/** A test, or a helper, fixture or snapshot of one. */
export const isTestPath = (path: string): boolean =>
  (inTestFolder(path) && !isRoute(path)) || isNamedAsTest(path) || isNamedAsSupport(path);

/** Code that these rules can read. */
export const isCodePath = anyOf(/\.([cm]?[jt]sx?|vue|svelte|py|go|rs)$/);

/** Its name alone says that it holds tests. */
export const isTestCasePath = isNamedAsTest;

/** It decides how tests run, or the runner loads it unasked. */
export const isRunnerPath = anyOf(
  /(^|\/)(jest|vitest|playwright|cypress|ava|karma|babel)\.(config|conf|workspace|setup)(\.[\w-]+)+$/,
  /(^|\/)(\.mocharc(\.\w+)?|\.taprc|\.babelrc(\.\w+)?|node\.config\.json|(setupTests|test-setup)\.\w+)$/,
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml|\.env\.test)$/,
  /(^|\/)(conftest\.py|(site|user)customize\.py|\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pytest\.py)$/,
  /(^|\/)(\.cargo\/config(\.toml)?|\.config\/nextest\.toml)$/,
  /(^|\/)__mocks__\//,
);

/** It decides what a linter or a type checker reports. */
export const isLintConfigPath = anyOf(
  /(^|\/)(biome\.jsonc?|\.eslintrc(\.\w+)?|eslint\.config\.\w+|\.eslintignore|[jt]sconfig(\.[\w-]+)*\.json)$/,
  /(^|\/)(\.?ruff\.toml|\.?mypy\.ini|\.flake8|pyrightconfig\.json|\.golangci\.\w+|\.?clippy\.toml)$/,
);

export const isManifestPath = anyOf(
  /(^|\/)(package\.json|pyproject\.toml|requirements[\w-]*\.txt|go\.mod|Cargo\.toml)$/,
);

export const isNodeLockPath = (path: string): boolean => Object.hasOwn(NODE_LOCKFILES, basename(path));

/** Prose, pictures and bookkeeping, which change no behaviour. */
export const isDocsPath = anyOf(
  /\.(md|mdx|markdown|rst|adoc|txt|png|jpe?g|gif|svg|webp|pdf)$/i,
  /(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGELOG|README|CODEOWNERS|\.gitignore|\.editorconfig)$/,
  /^(docs?|\.slipway)\//,
);
