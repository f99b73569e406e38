import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { lineTable } from "../../src/sources/markdown/line-table.ts";

test("the table of lines is the one that the Markdown parser would make", () => {
  const parser = new MarkdownIt();
  const lines = fc.array(fc.string({ unit: fc.constantFrom(" ", "\t", "a", "\u00A0", "😀"), maxLength: 5 }));
  const agrees = fc.property(lines, (given) => {
    const { src, lineMax, ...columns } = lineTable(given);
    const own = new parser.block.State(src, parser, {}, []);
    expect(lineMax).toBe(own.lineMax);
    for (const [name, cells] of Object.entries(columns)) expect([...cells.slice(0, lineMax + 1)]).toEqual(own[name]);
  });
  fc.assert(agrees, { seed: 1, numRuns: 200 });
});
