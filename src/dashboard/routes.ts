import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { messageOf, UsageError } from "../core/errors.ts";
import { hashOf } from "../store/hash.ts";
import { openRepo } from "../workspace/git/repo.ts";
import type { Access } from "./access.ts";
import type { Board } from "./board.ts";
import { pageDocument } from "./document.ts";
import type { FollowedRun, Reading } from "./followed-run.ts";
import { guard } from "./guard.ts";
import type { Steering } from "./steering.ts";
import { evidenceView, readScreenshot } from "./views/evidence.ts";
import { headOf } from "./views/head.ts";
import { overviewOf } from "./views/overview.ts";
import { patchesOf } from "./views/patches.ts";
import { taskDetail, taskRows } from "./views/tasks.ts";

const RUN = "/api/runs/:project/:run";
const LARGEST_ACTION = 2 ** 20;
const LOG_PAGE = 200;

export function routes(board: Board, steering: Steering, access: Access): Hono {
  const app = new Hono();
  const { html, policy } = pageDocument();
  const runOf = (c: Context): FollowedRun =>
    board.find(c.req.param("project") ?? "", c.req.param("run") ?? "") ?? missing("run");

  /** The page polls. While the journal stands still, the answer is 304 and nothing is worked out. */
  const view = (path: string, of: (reading: Reading, c: Context, run: FollowedRun) => unknown): void => {
    app.get(`${RUN}/${path}`, async (c) => {
      const run = runOf(c);
      const reading = await run.read();
      return unlessKnown(c, `${run.version}${steering.refusalOf(run)}`, () => of(reading, c, run));
    });
  };

  app.use(guard(access));
  app.get("/", (c) => c.html(html, 200, { "Content-Security-Policy": policy }));
  app.get("/api/handover-key", (c) => c.json({ key: access.handoverKey }));
  app.get("/api/projects", async (c) => {
    const projects = await board.projects();
    return unlessKnown(c, JSON.stringify(projects), () => projects);
  });
  view("head", ({ state, timeline }, _, run) => ({
    ...headOf(state, timeline.clock),
    root: run.root,
    refusal: state.status === "running" ? undefined : steering.refusalOf(run),
  }));
  view("overview", overviewOf);
  view("tasks", ({ state }) => taskRows(state));
  view("task", ({ state }, c) => taskDetail(state, c.req.query("id") ?? "") ?? missing("task"));
  view("evidence", ({ state }) => evidenceView(state));
  view("log", ({ log }, c) => {
    const { task, role, text, before } = c.req.query();
    return log.page({ task, role, text, before: Number.parseInt(before ?? "", 10) || undefined }, LOG_PAGE);
  });
  app.get(`${RUN}/patch/:landing`, async (c) => {
    const run = runOf(c);
    const { state } = await run.read();
    const landing = Number(c.req.param("landing"));
    return unlessKnown(
      c,
      `${state.history[landing]?.commit}`,
      async () => (await patchesOf(await openRepo(run.root), state, [landing])).get(landing) ?? missing("change"),
    );
  });
  app.get(`${RUN}/screenshot`, (c) => {
    const png = readScreenshot(runOf(c).dir, c.req.query("name") ?? "") ?? missing("screenshot");
    return c.body(png, 200, { "Content-Type": "image/png" });
  });
  app.post(
    `${RUN}/actions`,
    bodyLimit({ maxSize: LARGEST_ACTION, onError: (c) => c.text("An action may hold 1 MB of text.", 413) }),
    async (c) => c.text(await steering.perform(runOf(c), await c.req.json().catch(() => undefined))),
  );
  app.onError((error, c) =>
    c.text(messageOf(error), error instanceof HTTPException ? error.status : error instanceof UsageError ? 409 : 500),
  );
  return app;
}

async function unlessKnown(c: Context, version: string, make: () => unknown): Promise<Response> {
  const etag = `"${hashOf(version)}"`;
  if (c.req.header("if-none-match") === etag) return c.body(null, 304, { ETag: etag });
  return c.body(JSON.stringify(await make()), 200, { ETag: etag, "Content-Type": "application/json" });
}

function missing(what: string): never {
  throw new HTTPException(404, { message: `There is no such ${what}.` });
}
