import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exchange } from "../../src/agents/claude/exchange.ts";
import { startRuntime } from "../../src/agents/claude/runtime.ts";
import { scratch, writeFiles } from "../support/repo.ts";

const RESULT = { type: "result", subtype: "success", is_error: false, usage: {}, modelUsage: {}, total_cost_usd: 0 };

test("a runtime that gives its result, and then neither ends nor obeys SIGTERM, is killed (D1)", async () => {
  const cwd = scratch();
  const runtime = join(cwd, "runtime");
  const result = JSON.stringify({ ...RESULT, structured_output: { summary: "done" } });
  writeFiles(cwd, { runtime: `#!/bin/sh\ntrap '' TERM\necho $$ >pid\necho '${result}'\nexec sleep 1000\n` });
  chmodSync(runtime, 0o755);
  const request = { cwd, prompt: "Go.", stallSeconds: 1000, signal: new AbortController().signal, onEvent() {} };
  const options = { cwd, env: { PATH: process.env.PATH }, pathToClaudeCodeExecutable: runtime };

  expect(await exchange(request, startRuntime(request.prompt, options), {})).toEqual({ output: { summary: "done" } });
  expect(() => process.kill(Number(readFileSync(join(cwd, "pid"), "utf8")), 0)).toThrow("ESRCH");
});
