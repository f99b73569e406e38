// `try` and its program in the sandbox speak HTTP/2 over that program's standard streams, so that many connections
// share one pipe, and nothing outside ever connects to a path that the project's code could replace.
import * as z from "zod";

/** Asked for once. Every other request is a CONNECT to a port of the app. */
export const START_PATH = "/start";

/** In megabytes. At the default of 10, a burst of large or dropped downloads leaves new connections refused. */
export const SESSION_OPTIONS = { maxSessionMemory: 4096 };

const port = z.int().min(1).max(65535);

/** Written where the project's code runs, so it is checked. */
export const startedSchema = z.union([
  z.object({ problem: z.string() }),
  z.object({ ports: z.array(port), page: port }),
]);

export type Started = z.infer<typeof startedSchema>;
