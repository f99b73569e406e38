import { expect, onTestFinished, test } from "vitest";
import { billedInput, read, say, startScriptedModel } from "../../src/testing/index.ts";

const text = (words, marked) => ({
  type: "text",
  text: words,
  ...(marked && { cache_control: { type: "ephemeral" } }),
});

async function serve(script) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  const send = async (body) => {
    const request = { method: "POST", body: JSON.stringify({ model: "m", ...body }) };
    return (await fetch(`${model.url}/v1/messages`, request)).json();
  };
  return { model, send };
}

test("a prefix is read only if it was written at a mark, byte for byte", async () => {
  const { send } = await serve(() => say("ok"));
  const ask = async (system, prompt) => (await send({ system, messages: [{ role: "user", content: prompt }] })).usage;
  const long = "x".repeat(4000 - JSON.stringify(text("")).length);

  expect(await ask([text(long)], "a")).toMatchObject({ cache_creation_input_tokens: 0, input_tokens: 1007 });
  const written = await ask([text(long, true)], "a");
  const reread = await ask([text(long, true)], "b");
  expect(written).toMatchObject({ cache_creation_input_tokens: 1000, cache_read_input_tokens: 0, input_tokens: 7 });
  expect([billedInput(written), billedInput(reread)]).toEqual([1257, 107]);
  expect(await ask([text(long)], [text("c", true)])).toMatchObject({ cache_read_input_tokens: 1000 });
  expect(await ask([text(`${long}!`, true)], "a")).toMatchObject({ cache_read_input_tokens: 0 });
});

test("a turn counts from the latest real prompt, and paths resolve against the latest folder", async () => {
  const { model, send } = await serve(() => [say("Reading."), read("a.txt")]);
  const called = { role: "assistant", content: [{ type: "tool_use", name: "Bash" }] };
  const result = (content) => ({ type: "tool_result", content, is_error: true });
  const reply = await send({
    messages: [
      { role: "user", content: [text("<system-reminder>Note</system-reminder>"), text("Working directory: /one")] },
      called,
      { role: "user", content: [result("old"), text("Again.\nWorking directory: /two")] },
      called,
      { role: "user", content: [result("Working directory: /no"), text("<system-reminder>Note</system-reminder>")] },
    ],
  });
  expect(model.requests[0]).toMatchObject({ round: 1, step: 1, cwd: "/two", results: [{ isError: true }] });
  expect(reply.content).toMatchObject([{ text: "Reading." }, { input: { file_path: "/two/a.txt" } }]);
});

test("a script's own bug comes back as an error that is not retried", async () => {
  const { send } = await serve(() => undefined);
  expect((await send({ messages: [] })).error).toMatchObject({
    type: "invalid_request_error",
    message: expect.stringContaining("no reply"),
  });
});
