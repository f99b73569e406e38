// The page as one file, with its script, style and font inside. The dashboard serves it, and a report is a copy of it.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { escapeUTF8 } from "entities/escape";

export interface PageDocument {
  html: string;
  /** Its Content-Security-Policy. */
  policy: string;
}

export interface Snapshot {
  title: string;
  /** For a viewer that runs no script. */
  plainText: string;
  /** What the page would have asked the server for, by path. */
  resources: Record<string, unknown>;
}

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#2456d6"/><path d="M5 8l14 5M5 13l14 5" stroke="#fff" stroke-width="2.4" stroke-linecap="round"/></svg>`;

/** With a snapshot, the page can reach no server at all. */
export function pageDocument(snapshot?: Snapshot): PageDocument {
  const [script, style] = [bundled("main.js"), bundled("main.css")];
  const policy = [
    "default-src 'none'",
    `script-src ${sourceOf(script)}`,
    `style-src ${sourceOf(style)}`,
    "font-src data:",
    ...(snapshot ? ["img-src data:"] : ["img-src 'self' data:", "connect-src 'self'", "frame-ancestors 'none'"]),
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");
  const data = snapshot && JSON.stringify(snapshot.resources).replaceAll("<", "\\u003c");
  const html = [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    snapshot ? `<meta http-equiv="Content-Security-Policy" content="${policy}">` : "",
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${escapeUTF8(snapshot?.title ?? "Slipway")}</title>`,
    `<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">`,
    `<style>${style}</style></head><body>`,
    `<noscript><pre>${escapeUTF8(snapshot?.plainText ?? "The dashboard needs JavaScript.")}</pre></noscript>`,
    '<div id="page"></div>',
    data ? `<script type="application/json" id="snapshot">${data}</script>` : "",
    `<script type="module">${script}</script></body></html>`,
  ].join("\n");
  return { html, policy };
}

function bundled(name: string): string {
  return readFileSync(new URL(`./page/${name}`, import.meta.url), "utf8");
}

function sourceOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
