import { onTestFinished } from "vitest";
import { makeRepo, writeFiles } from "./repo.ts";
import { NODE_PROJECT } from "./team.ts";

const DIRECT_CHECK = '[checks]\ntest = { command = "node --test", tool = "node-test" }\n';

/**
 * `files` are committed on top of a small Node project; `dir` names a folder to use instead.
 * npm takes longer to start than these tests take, so the user's config names their runner, unless `detectChecks`.
 */
export function projectDir(configHome, { dir, files = {}, detectChecks = Boolean(dir || files["package.json"]) }) {
  if (!detectChecks) {
    writeFiles(configHome, { "slipway/config.toml": DIRECT_CHECK });
    onTestFinished(() => writeFiles(configHome, { "slipway/config.toml": null }));
  }
  return dir ?? makeRepo({ ...NODE_PROJECT, ...files });
}
