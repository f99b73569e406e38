import { EXIT } from "../core/exit.ts";
import { tell } from "./output.ts";

/** Under `npm start` one Ctrl+C comes twice: from the terminal, and passed on by npm. */
const ECHO_MS = 500;

/** Aborts on the first Ctrl+C, SIGTERM or closed terminal. A second Ctrl+C exits at once; the next start recovers. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      if (!controller.signal.aborted) {
        tell("Saving all work…");
        controller.abort();
        firstAt = performance.now();
      } else if (name === "SIGINT" && performance.now() - firstAt > ECHO_MS) process.exit(EXIT.interrupted);
    });
  }
  return controller.signal;
}
