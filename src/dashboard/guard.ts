import type { MiddlewareHandler } from "hono";
import type { Access } from "./access.ts";

const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

/**
 * Stands before every route. The token is never a cookie: a browser sends those to every port of this machine,
 * and so to the apps that agents wrote.
 */
export function guard(access: Access): MiddlewareHandler {
  return async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const [host, origin] = [c.req.header("host"), c.req.header("origin")];
    if (!access.isOwnHost(host)) return c.text("This dashboard answers only to 127.0.0.1 and localhost.", 403);
    if (origin !== undefined && origin !== `http://${host}`) return c.text("Another site may not use this.", 403);

    const bearer = c.req.header("authorization")?.replace(/^Bearer /, "");
    if (access.admits(bearer ?? (c.req.method === "GET" ? c.req.query("token") : undefined))) return next();
    if (c.req.path === "/" && access.redeems(c.req.query("ticket"))) return c.redirect(`/?token=${access.token}`);
    if (c.req.path === "/api/handover" && access.handsOverTo(bearer)) return c.json({ token: access.token });
    c.header("Slipway-Launch", access.launch);
    return c.text("Open the link that `slipway dashboard` printed. Each launch has its own.", 401);
  };
}
