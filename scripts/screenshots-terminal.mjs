// Makes docs/images/terminal*.png from the real demo, in a real terminal. Needs tmux and Chromium, and a fresh build.
//   node scripts/screenshots-terminal.mjs [CAPTURE…]   pictures files from `tmux capture-pane -ep` instead
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { AnsiUp } from "ansi_up";
import { chromium } from "playwright-core";
import { findBrowser } from "../dist/checks/app/host/chromium.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const COLUMNS = 84;
const STYLE = `
  body { margin: 0 }
  figure { display: inline-block; margin: 0; border-radius: 12px; background: #14171f; border: 1px solid #2b3040 }
  header { padding: 11px 16px 0; font: 20px/1 sans-serif; letter-spacing: 3px; color: #3a4156 }
  pre { margin: 0; padding: 12px 20px 20px; width: ${COLUMNS}ch; color: #d9deeb; font: 14px/1.5 "DejaVu Sans Mono", Menlo, monospace }
  i { display: inline-block; width: 1ch; font-style: normal; text-align: center }
  [style*=opacity] { opacity: 0.55 !important }
  .ansi-red-fg { color: #ff7b86 } .ansi-green-fg { color: #6fdc9b } .ansi-yellow-fg { color: #f2c86b }
  .ansi-cyan-fg { color: #6cc7f5 } .ansi-magenta-fg { color: #c9a2ff } .ansi-bright-black-fg { color: #687089 }`;

async function framesOfDemo() {
  const scratch = mkdtempSync(join(tmpdir(), "slipway-picture-"));
  const env = { PATH: process.env.PATH, HOME: scratch, LANG: "C.UTF-8" };
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-S", join(scratch, "tmux"), ...args], { env, encoding: "utf8" });
  const demo = [process.execPath, join(root, "dist/cli/main.js"), "demo", "-C", join(scratch, "bookshelf")];
  tmux("new-session", "-d", "-x", COLUMNS, "-y", 120, "sh", "-c", '"$@"; echo "exit $?"; read -r _', "sh", ...demo);
  try {
    const frames = [];
    while (!/^exit \d/m.test(frames.at(-1) ?? "")) {
      await setTimeout(200);
      frames.push(tmux("capture-pane", "-ep"));
    }
    if (!/^exit 0/m.test(frames.at(-1))) throw new Error(`The demo failed:\n${frames.at(-1)}`);
    return frames;
  } finally {
    tmux("kill-server");
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** From the last line that matches `first` to the first one after it that matches `last`. */
function between(frame, first, last) {
  const lines = frame.split("\n");
  const texts = lines.map(stripVTControlCharacters);
  const from = texts.findLastIndex((text) => first.test(text));
  return lines.slice(from, texts.findIndex((text, row) => row > from && last.test(text)) + 1).join("\n");
}

async function demoPictures() {
  const frames = await framesOfDemo();
  const interest = (frame) => {
    const text = stripVTControlCharacters(frame);
    const lines = (pattern) => text.match(pattern)?.length ?? 0;
    const [agents, atWork] = [lines(/^ {2}[⠀-⣿] /gm), lines(/ {2}(Read|Write|Edit|Bash|Grep)\b/g)];
    return 9 * lines(/ left$/gm) + agents + 2 * atWork + 2 * lines(/ {2}(developer|fixer) /g) + lines(/ checking /g);
  };
  const busiest = frames.reduce((best, frame) => (interest(frame) >= interest(best) ? frame : best));
  mkdirSync(join(root, "docs/images"), { recursive: true });
  return [
    [join(root, "docs/images/terminal.png"), between(busiest, /Plan approved/, /Spend/)],
    [join(root, "docs/images/terminal-summary.png"), between(frames.at(-1), /Plan approved/, /^Next:/)],
  ];
}

const captures = process.argv.slice(2).map((path) => [`${path}.png`, readFileSync(path, "utf8").trimEnd()]);
const pictures = captures.length > 0 ? captures : await demoPictures();
const browser = await chromium.launch({ executablePath: await findBrowser() });
const page = await browser.newPage({ deviceScaleFactor: 2 });
for (const [path, text] of pictures) {
  const converter = Object.assign(new AnsiUp(), { use_classes: true });
  // A glyph from a fallback font must still take one cell.
  const html = converter.ansi_to_html(text).replace(/[\u2190-\u28ff]/g, "<i>$&</i>");
  await page.setContent(`<style>${STYLE}</style><figure><header>●●●</header><pre>${html}</pre></figure>`);
  await page.locator("figure").screenshot({ path, omitBackground: true });
  console.log(path);
}
await browser.close();
