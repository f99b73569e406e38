import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Check } from "../../../core/evidence.ts";
import { quote } from "../../../core/shell.ts";
import type { Tool } from "../tool.ts";
import type { Instrumented } from "./instrument.ts";
import { readReport } from "./reports.ts";

/**
 * For a command that writes JUnit XML or TAP by itself. Old reports are set aside first and put back after, so that
 * only what this run wrote is read, and the tree ends as it began. The sandboxed shell moves them, since a path
 * from the project may lead anywhere.
 */
export function withOwnReport(check: Check, tool: Tool, scratch: string): Instrumented {
  const reports = join(scratch, "reports");
  const glob = check.report?.split("*").map((part) => part && quote(part));
  const moving = `
old=${quote(join(scratch, "old"))} stale=() count=0
for file in ${glob?.join("*")}; do [ -f "$file" ] && mv -- "$file" "$old\${#stale[@]}" && stale+=("$file"); done
(${check.command}
)
code=$?
for file in ${glob?.join("*")}; do [ -f "$file" ] && mv -- "$file" ${quote(reports)}/$((count++)); done
for at in "\${!stale[@]}"; do mkdir -p -- "$(dirname -- "\${stale[at]}")" && mv -- "$old$at" "\${stale[at]}"; done
exit $code`;
  const printing = `(${check.command}\n) | tee ${quote(join(reports, "0"))}\nexit "\${PIPESTATUS[0]}"`;
  return {
    command: glob ? moving : printing,
    expected: [tool],
    async collect() {
      const texts = await Promise.all((await readdir(reports)).map((name) => readReport(join(reports, name))));
      return texts.map((report) => ({ tool, cwd: check.cwd ?? ".", args: [], report }));
    },
  };
}
