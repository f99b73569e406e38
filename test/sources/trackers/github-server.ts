// A GitHub on loopback, under /api/v3 as an Enterprise server has it, with a real bare repository as its remote.
import { git, scratch } from "../../support/repo.ts";
import { clock, serve } from "./service.ts";

export const TOKEN = "ghp_dummy";
const PERMISSIONS = { maintainer: "write", owner: "admin", reader: "read" };
const invalid = (message) => ({
  status: 422,
  body: { message: "Validation Failed", errors: [{ code: "custom", message }] },
});
const MISSING = { status: 404, body: { message: "Not Found" } };

/** `hub.ci(commit)` gives `{ runs, statuses, workflows }`. */
export async function startGitHub(dir) {
  const bare = scratch();
  git(bare, "init", "-q", "--bare", "-b", "main");
  git(dir, "remote", "add", "origin", "git@git.example.com:acme/shop.git");
  git(dir, "config", `url.${bare}.insteadOf`, "git@git.example.com:acme/shop.git");
  git(dir, "push", "-q", "origin", "main");
  const now = clock();
  const [issues, comments, pulls, reviews, inline] = [[], [], [], [], []];
  const shown = (pull) => ({
    ...pull,
    head: { ref: pull.head, sha: git(bare, "rev-parse", pull.head) },
    base: { ref: pull.base },
  });
  const numbered = (items, number) => items.find((item) => item.number === Number(number));
  const since = (items, query) => items.filter(({ updated_at }) => updated_at >= (query.since ?? ""));
  const routes = {
    "GET ": () => ({ body: { default_branch: "main" } }),
    "GET /issues": (_, query) => ({
      page: since(issues, query).filter(
        ({ state, labels }) =>
          (query.state === "all" || state === "open") &&
          (!query.labels || labels.some(({ name }) => name === query.labels)),
      ),
    }),
    "GET /issues/comments": (_, query) => ({ page: since(comments, query) }),
    "GET /issues/(\\d+)": (number) => (numbered(issues, number) ? { body: numbered(issues, number) } : MISSING),
    "GET /issues/(\\d+)/comments": (number) => ({
      page: comments.filter(({ issue_url }) => issue_url.endsWith(`/${number}`)),
    }),
    "GET /issues/(\\d+)/dependencies/blocked_by": (number) => ({ page: numbered(issues, number).blockedBy }),
    "GET /actions/runs": (_, { head_sha }) => {
      const { workflows } = hub.ci(head_sha);
      return workflows ? { page: workflows, key: "workflow_runs" } : MISSING;
    },
    "GET /collaborators/(.+)/permission": (login) =>
      PERMISSIONS[login] ? { body: { permission: PERMISSIONS[login] } } : MISSING,
    "GET /pulls": (_, query) => ({ page: pulls.filter(({ head }) => `acme:${head}` === query.head).map(shown) }),
    "GET /pulls/(\\d+)": (number) => ({ body: shown(numbered(pulls, number)) }),
    "GET /pulls/(\\d+)/reviews": () => ({ page: reviews }),
    "GET /pulls/(\\d+)/comments": () => ({ page: inline }),
    "POST /pulls": (_, __, fields) => {
      if (fields.body.length > 65_536) return invalid("body is too long (maximum is 65536 characters)");
      if (pulls.some(({ head, state }) => head === fields.head && state === "open"))
        return invalid("A pull request already exists");
      const number = 9000 + pulls.length;
      pulls.push({ ...fields, number, state: "open", html_url: `https://git.example.com/acme/shop/pull/${number}` });
      return { status: 201, body: shown(pulls.at(-1)) };
    },
    "PATCH /pulls/(\\d+)": (number, _, fields) => ({ body: shown(Object.assign(numbered(pulls, number), fields)) }),
    "GET /commits/(\\w+)/check-runs": (commit) => ({ page: hub.ci(commit).runs ?? [], key: "check_runs" }),
    "GET /commits/(\\w+)/statuses": (commit) => ({ page: hub.ci(commit).statuses ?? [] }),
    "GET /check-runs/(\\d+)/annotations": () => ({
      page: [{ annotation_level: "failure", path: "src/a.js", start_line: 1, message: "annotated" }],
    }),
    "GET /actions/jobs/(\\d+)/logs": () => ({ status: 302, headers: { location: `${hub.storage.url}/log` }, body: "" }),
  };
  const hub = await serve(({ method, url, headers, body }) => {
    if (headers.authorization !== `token ${TOKEN}`) return { status: 401, body: { message: "Bad credentials" } };
    const [path, query] = [url.pathname.replace("/api/v3/repos/acme/shop", ""), Object.fromEntries(url.searchParams)];
    const [pattern, route] =
      Object.entries(routes).find(([one]) => new RegExp(`^${one}$`).test(`${method} ${path}`)) ?? [];
    const reply = route ? route(new RegExp(pattern).exec(`${method} ${path}`)[1], query, body) : MISSING;
    if (!reply.page) return reply;
    const [size, page] = [Math.min(100, Number(query.per_page ?? 30)), Number(query.page ?? 1)];
    const items = reply.page.slice((page - 1) * size, page * size);
    const next = `${url.origin}${url.pathname}?${new URLSearchParams({ ...query, page: page + 1 })}`;
    const link = page * size < reply.page.length ? { link: `<${next}>; rel="next"` } : {};
    return { headers: link, body: reply.key ? { total_count: reply.page.length, [reply.key]: items } : items };
  });
  const remark = (login, body, more) => ({
    id: Date.parse(now()),
    user: { login, type: "User" },
    body,
    created_at: now(),
    updated_at: now(),
    ...more,
  });
  return Object.assign(hub, {
    ...{ bare, issues, pulls, ci: () => ({}), log: "" },
    storage: await serve(() => ({ body: hub.log })),
    env: { GH_TOKEN: TOKEN, GH_REPO: "", GITHUB_API_URL: `${hub.url}/api/v3`, SLIPWAY_POLL_SECONDS: "0.1" },
    addIssue({ labels = ["build"], ...fields }) {
      const at = now();
      const facts = {
        number: issues.length + 1,
        state: "open",
        comments: 0,
        author_association: "MEMBER",
        created_at: at,
        updated_at: at,
      };
      issues.push({ ...facts, labels: labels.map((name) => ({ name })), ...fields });
      return issues.at(-1);
    },
    edit: (issue, fields) => Object.assign(issue, fields, { updated_at: now() }),
    comment(target, login, body) {
      comments.push(remark(login, body, { issue_url: `${hub.url}/issues/${target.number}` }));
      if (issues.includes(target)) hub.edit(target, { comments: target.comments + 1 });
    },
    review: (login, state, body) => reviews.push(remark(login, body, { state })),
    commentOnLine: (login, body, path) =>
      inline.push(remark(login, body, { path, line: 1, diff_hunk: "@@ -0,0 +1 @@" })),
    writes: () => hub.requests.filter(({ method }) => method !== "GET").map(({ method }) => method),
  });
}
