import { loadConfig } from "../../../src/store/config/load.ts";
import { scratch, writeFiles } from "../../support/repo.ts";

export const PROJECT = ".slipway/config.toml";
export const USER = "slipway/config.toml";

/** Loads the config of a project with these files, for a user with those under their config folder. */
export function configOf(projectFiles = {}, userFiles = {}, overrides = {}) {
  const [root, home] = [scratch(), scratch()];
  writeFiles(root, projectFiles);
  writeFiles(home, userFiles);
  return loadConfig(root, { env: { XDG_CONFIG_HOME: home }, overrides });
}
