import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { forcing, lacksLlamaServer, startLlamaServer } from "../support/llama-server.ts";
import { listen } from "./raw-host.ts";
import { assistant, call, image, result, rigAt, user } from "./rig.ts";

const saying = (text) => ({ api: "llama_cpp", sampling: forcing(text) });

describe.skipIf(lacksLlamaServer("the model layer's tests against a real llama-server"))(
  "a real llama-server",
  () => {
    let server;
    beforeAll(async () => {
      server = await startLlamaServer({ window: 4096 });
    });
    afterAll(() => server?.close());

    test("tells its window and that it cannot see", async () => {
      const { models } = rigAt(server.url, { api: "llama_cpp" });
      expect(await models.facts(await models.resolve())).toEqual({ window: 4096, vision: false });
    });

    test("leaves the tools out under ChatML, and the user is told", async () => {
      const { ask, models, notices } = rigAt(server.url, {
        api: "llama_cpp",
        sampling: { temperature: 0 },
      });
      await models.facts(await models.resolve());
      const [bare, armed] = [await ask({ tools: [], maxTokens: 1 }), await ask({ maxTokens: 1 })];
      expect(armed.message.usage.input_tokens).toBe(bare.message.usage.input_tokens);
      expect(notices.map(({ code }) => code)).toEqual(["tools_unsupported"]);
    });

    test("streams a reply, and the next turn reuses the prefix", async () => {
      const { ask } = rigAt(server.url, saying("Hello"));
      const deltas = [];
      const first = await ask({ tools: [] }, { onDelta: (_, text) => deltas.push(text) });
      expect([first.message.text, first.finish, deltas.length > 1]).toEqual([
        "Hello",
        "stop",
        true,
      ]);
      const second = await ask({
        tools: [],
        messages: [user("hi"), assistant("", first.message), user("again")],
      });
      expect(second.message.usage.cached_tokens).toBeGreaterThanOrEqual(
        first.message.usage.input_tokens,
      );
    });

    test("a call that it writes as text is recovered", async () => {
      const { ask } = rigAt(
        server.url,
        saying('<tool_call>{"name":"read","arguments":{"path":"a"}}</tool_call>'),
      );
      expect((await ask()).message.tool_calls).toMatchObject([
        { name: "read", arguments: { path: "a" } },
      ]);
    });

    test.each(["llama_cpp", "anthropic"])(
      "takes an untidy history with tool calls as %s",
      async (api) => {
        const calls = [
          call("c1", "read", { path: "half \ud83d" }),
          { ...call("c2", "no such", {}), error: "broken" },
        ];
        const messages = [
          ...[
            user("a \udc00"),
            user("", { images: [image("a.png")] }),
            assistant(""),
            assistant("cut", { interrupted: true }),
          ],
          ...[
            assistant("", { tool_calls: calls }),
            result("c1", ""),
            result("c2", "bad"),
            user("b"),
            assistant("c"),
            assistant("d"),
          ],
        ];
        const { message } = await rigAt(server.url, { api, sampling: { temperature: 0 } }).ask({
          messages,
          maxTokens: 1,
        });
        expect(message.usage.input_tokens).toBeGreaterThan(200);
      },
    );

    test("takes a history with a tool call on its Responses route", async () => {
      const { root } = await listen(async (request, response) => {
        const body = Buffer.concat(await request.toArray());
        if (request.url !== "/v1/responses")
          return response.writeHead(400).end("Use /v1/responses.");
        const answer = await fetch(`${server.url}/responses`, { method: "POST", body });
        return response.writeHead(answer.status).end(await answer.text());
      });
      const messages = [
        user("a"),
        assistant("b", { tool_calls: [call("c1")] }),
        result("c1", "x".repeat(300)),
      ];
      const { message } = await rigAt(root, { sampling: forcing("Hello") }).ask({ messages });
      expect(message.text).toBe("Hello");
      expect(message.usage.input_tokens).toBeGreaterThan(300);
    });

    test("an image that it cannot see becomes a placeholder", async () => {
      const { ask, notices } = rigAt(server.url, { ...saying("ok"), vision: true });
      expect(
        (await ask({ tools: [], messages: [user("look", { images: [image("a.png")] })] })).message
          .text,
      ).toBe("ok");
      expect(notices.map(({ code }) => code)).toEqual(["image_refused"]);
    });

    test("reports an overflow with its sizes", async () => {
      const failure = await rigAt(server.url)
        .ask({ messages: [user("x".repeat(5000))] })
        .catch((error) => error);
      expect(failure).toMatchObject({ kind: "overflow", sizes: { window: 4096 } });
      expect(failure.sizes.promptTokens).toBeGreaterThan(5000);
    });

    test("a canceled reply frees its one slot", async () => {
      const control = new AbortController();
      const options = { signal: control.signal, onDelta: () => control.abort("stop") };
      await expect(
        rigAt(server.url, { sampling: { grammar: 'root ::= "a"{1900} "b"{1900}' } }).ask(
          { tools: [] },
          options,
        ),
      ).rejects.toBe("stop");
      expect((await rigAt(server.url, saying("next")).ask({ tools: [] })).message.text).toBe(
        "next",
      );
    });

    test("a template that wants alternating roles gets them", async () => {
      const template = `{% for m in messages if m.role != "system" %}{% if (m.role == "user") != (loop.index0 % 2 == 0) %}{{ raise_exception("Conversation roles must alternate user/assistant") }}{% endif %}[{{ m.role }}]{{ m.content }}{% endfor %}`;
      const strict = await startLlamaServer({ template });
      onTestFinished(() => strict.close());
      const { message } = await rigAt(strict.url, saying("ok")).ask({
        tools: [],
        messages: [user("a"), user("b")],
      });
      expect(message.text).toBe("ok");
    });
  },
);
