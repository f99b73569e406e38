import { EXIT } from "./exit.ts";
import { tell } from "./output.ts";

/** Aborts on the first Ctrl+C, SIGTERM or closed terminal. A second Ctrl+C exits at once; the next start recovers. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      if (controller.signal.aborted && name === "SIGINT") process.exit(EXIT.interrupted);
      if (!controller.signal.aborted) tell("Saving all work…");
      controller.abort();
    });
  }
  return controller.signal;
}
