import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa, type Options, type ResultPromise } from "execa";

const NOBODY = 65534;

export interface Project {
  dir: string;
  home: string;
  run(command: string[], options?: Options): ResultPromise;
  /** Hands what has been written there since to the user that commands run as. */
  own(): Promise<void>;
  remove(): void;
}

/** A scratch repository and home. Under root, commands run as nobody, since the peers refuse root. */
export async function makeProject(files: Record<string, string>, env: Record<string, string> = {}): Promise<Project> {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "slipway-bench-")));
  const [dir, home] = [join(top, "project"), join(top, "home")];
  const identity = "[user]\nname = Bench\nemail = bench@example.com\n";
  for (const [path, text] of Object.entries({ ...files, "../home/.gitconfig": identity })) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const own = async (): Promise<void> => {
    if (user.uid) await execa("chown", ["-R", `${NOBODY}:${NOBODY}`, top]);
  };
  await own();
  const PATH = [dirname(process.execPath), "/usr/local/bin", "/usr/bin", "/bin", "/opt/homebrew/bin"].join(":");
  const run: Project["run"] = ([file = "", ...args], options) =>
    execa(file, args, {
      cwd: dir,
      extendEnv: false,
      stdin: "ignore",
      ...user,
      ...options,
      env: { HOME: home, ...env, PATH: env.PATH ? `${env.PATH}:${PATH}` : PATH },
    });
  await run(["sh", "-c", "git init -qb main && git add -A && git commit -qm Start"]);
  return { dir, home, run, own, remove: () => rmSync(top, { recursive: true, force: true, maxRetries: 3 }) };
}
