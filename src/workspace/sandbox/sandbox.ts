import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { quote } from "../../core/shell.ts";
import { defaultConfig } from "../../store/config/defaults.ts";
import type { Env } from "../../store/home.ts";
import type { Place } from "../types.ts";
import { openControl } from "./control.ts";
import { failureToStart, inspectSystem, missingSupport, type SandboxProblem } from "./diagnosis.ts";
import { openPlace } from "./place.ts";
import { makePolicy, type PlaceOptions, type SandboxOptions } from "./policy.ts";

export type { PlaceOptions };

export interface Sandbox {
  place(options: PlaceOptions): Promise<Place>;
  /** Ends every process of its places. */
  close(): Promise<void>;
}

const TRIAL_SECONDS = 60;

/** Proves that a command runs in the sandbox, or throws a `UsageError` with the fix for this system. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { enabled } = options.config.sandbox;
  const system = inspectSystem(options.env ?? process.env);
  const unsupported = missingSupport(enabled ? system : { ...system, missing: [] });
  if (unsupported) throw new UsageError(unsupported.message, unsupported.hint);

  const control = openControl();
  try {
    const policy = makePolicy(options, control.dir);
    const sandbox: Sandbox = { place: (place) => openPlace(policy, control, place), close: control.close };
    if (!enabled) return sandbox;
    const dir = control.newFolder();
    const place = await sandbox.place({ dir, tmp: dir, cache: dir, access: "write" });
    const trial = await place.exec(trialCommand(control.dir), { timeoutSeconds: TRIAL_SECONDS });
    if (trial.exitCode === 0) return sandbox;
    const { message, hint } = failureToStart(system, trial.stderr);
    throw new UsageError(message, hint);
  } catch (error) {
    await control.close();
    throw error;
  }
}

/** Fails unless the sandbox holds: it must neither read nor write in this hidden folder. */
function trialCommand(hidden: string): string {
  const file = join(hidden, "trial");
  writeFileSync(file, "");
  const escapes = `: <${quote(file)} || : >${quote(`${file}.new`)}`;
  return `if (${escapes}) 2>/dev/null; then echo "A command reached a hidden file." >&2; exit 1; fi`;
}

/** Starts a sandbox with the default settings. Undefined when it works. */
export async function diagnoseSandbox(env: Env = process.env): Promise<SandboxProblem | undefined> {
  const dir = mkdtempSync(join(tmpdir(), "slipway-doctor-"));
  try {
    const sandbox = await openSandbox({
      config: defaultConfig(),
      checkout: dir,
      gitDir: join(dir, ".git"),
      home: dir,
      env,
    });
    await sandbox.close();
    return undefined;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { message: error.message, hint: error.hint ?? "" };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
