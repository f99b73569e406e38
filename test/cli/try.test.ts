import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { expect, test } from "vitest";
import { CLI, cliProject } from "../support/cli.ts";
import { mockProject } from "../support/mock.ts";
import { git, writeFiles } from "../support/repo.ts";

const SERVER = `import { createServer } from "node:http";
import built from "./src/add-health.js";
createServer((request, response) => request.method === "POST" ? request.pipe(response) : response.end(built()))
  .listen(process.env.PORT, () => console.log("\\u001b[2Jlistening"));
`;

test("try serves the run branch's app from the sandbox, or opens a shell there, and leaves the checkout alone", async () => {
  const { dir, env, slipway } = await cliProject({ files: { "app.js": SERVER } });
  await mockProject({ dir, runner: "shell" }).orchestrator.build("Add health");
  expect((await slipway("try")).stderr).toContain("no app to start");
  writeFiles(dir, { ".slipway/config.toml": '[app]\nstart = "node missing.js"\n', "notes.local": "private" });
  const broken = await slipway("try");
  expect([broken.exitCode, broken.stderr]).toEqual([
    2,
    expect.stringMatching(/Cannot find module[\s\S]*did not start/),
  ]);

  writeFiles(dir, { ".slipway/config.toml": '[app]\nstart = "node app.js"\n' });
  const trying = slipway("try", "--json");
  const [line] = await once(createInterface({ input: trying.stdout }), "line");
  const { url } = JSON.parse(line);
  const body = "0123456789".repeat(100_000);
  const answers = await Promise.all([fetch(url), fetch(url, { method: "POST", body })]);
  const [page, echo] = await Promise.all(answers.map((answer) => answer.text()));
  expect([page, echo === body]).toEqual(["add-health", true]);
  trying.kill("SIGINT");
  const { exitCode, stderr } = await trying;
  expect(exitCode).toBe(130);
  expect(stderr).toMatch(/: approved\.[\s\S]*It is sandboxed[\s\S]*^listening$/m);
  await expect(fetch(url)).rejects.toThrow();

  const input = `cat src/add-health.js ${join(dir, "notes.local")}; touch made; exit 7\n`;
  const options = { cwd: dir, env, extendEnv: false, reject: false, input };
  const shell = await execa(process.execPath, [CLI, "try", "--shell"], options);
  expect([shell.exitCode, shell.stdout]).toEqual([7, 'export default () => "add-health";']);
  expect(git(dir, "status", "--porcelain")).toBe("?? .slipway/");
});
