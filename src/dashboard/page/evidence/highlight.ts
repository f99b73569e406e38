// Code becomes tokens and never HTML, so it stays text whatever it holds.
import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import css from "highlight.js/lib/languages/css";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import markdown from "highlight.js/lib/languages/markdown";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { createLowlight } from "lowlight";

export interface Token {
  text: string;
  /** One of highlight.js's classes. */
  look?: string;
}

const lowlight = createLowlight({
  bash,
  c,
  css,
  go,
  ini,
  java,
  javascript,
  json,
  markdown,
  python,
  ruby,
  rust,
  sql,
  typescript,
  xml,
  yaml,
});
lowlight.registerAlias({ yaml: ["story"], xml: ["vue", "svelte"], c: ["cpp", "cc", "hpp"] });

/** Grammars are regular expressions, which can take very long on long lines. */
const LONGEST_LINE = 1_000;
const MOST_LINES = 2_000;
/** These would reorder or hide code, so they are shown by number. */
const INVISIBLE = /[\u200b\u202a-\u202e\u2066-\u2069]|(?![\t\n\r])\p{Cc}/gu;

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

export function tokensByLine(given: string[], path: string): Token[][] {
  const lines = given.map((line) =>
    line.replace(INVISIBLE, (char) => `‹U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`),
  );
  const language = path.split(".").at(-1) ?? "";
  if (!lowlight.registered(language) || lines.length > MOST_LINES || lines.some(({ length }) => length > LONGEST_LINE))
    return lines.map((text) => [{ text }]);
  const result: Token[][] = [[]];
  const visit = (node: Node, look?: string): void => {
    if (node.type === "element")
      for (const child of node.children) visit(child, String(node.properties.className).split(",")[0]);
    if (node.type !== "text") return;
    for (const [index, text] of node.value.split("\n").entries()) {
      if (index > 0) result.push([]);
      result.at(-1)?.push({ text, look });
    }
  };
  for (const node of lowlight.highlight(language, lines.join("\n")).children) visit(node);
  return result;
}
