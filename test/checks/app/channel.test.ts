import { once } from "node:events";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { signedChannel } from "../../../src/checks/app/channel.ts";

test("only lines signed with the key are heard, whatever else is written to the pipe", async () => {
  const pipe = new PassThrough();
  const lines = createInterface({ input: pipe });
  const [genuine, stranger] = ["key", "guess"].map((key) => signedChannel(lines, pipe, key));
  const heard = [];
  genuine.on((json) => heard.push(genuine.deserialize(json)));

  pipe.write('{"status":"passed"}\n');
  stranger.post(stranger.serialize({ status: "passed" }));
  pipe.write("an unfinished line");
  genuine.post(genuine.serialize({ status: "failed", problem: "a\nb\u2028c" }));
  pipe.end();
  await once(lines, "close");
  expect(heard).toEqual([{ status: "failed", problem: "a\nb\u2028c" }]);
});
