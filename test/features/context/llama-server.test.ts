import { request as httpRequest } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { listen } from "../../models/raw-host.ts";
import { Home } from "../../support/chi.ts";
import { Client } from "../../support/client.ts";
import { forcing, lacksLlamaServer, startLlamaServer } from "../../support/llama-server.ts";

/** ChatML that shows the tools and the calls, as real models' templates do. At a token a byte, they fill half of 8k. */
const WITH_TOOLS = `{% if tools %}{{ tools | tojson }}{% endif %}{% for m in messages %}<|im_start|>{{ m.role }}
{{ m.content or "" }}{% for call in m.tool_calls or [] %}{{ call.function | tojson }}{% endfor %}<|im_end|>
{% endfor %}<|im_start|>assistant
`;

/** The built chi on a real server with an 8k window. `force` sets what the model writes from then on. */
async function start(template?: string) {
  const llama = await startLlamaServer({ window: 8192, template });
  onTestFinished(() => llama.close());
  const home = new Home();
  onTestFinished(() => home.close());
  const force = (sampling, settings = {}) =>
    home.configure({
      default: { model: "box:tiny" },
      hosts: {
        box: { url: llama.url, sampling, ...settings },
      },
    });
  force(forcing("Hello"));
  const server = await home.serve();
  const api = new Client(server.url, server.token, home.dir);
  return { api, home, force, llama, id: await api.create() };
}

const calling = (command) =>
  forcing(`<tool_call>${JSON.stringify({ name: "execute", arguments: { command } })}</tool_call>`);

/** A command that prints a new number each time. Its `last` run changes the config so that the model answers. */
function countingTo(home, force, last) {
  force(forcing("Done"));
  home.write("answering.yml", home.read(`${home.configDir}/config.yml`));
  home.write(
    "step",
    `echo >> n; n=$(wc -l < n); echo step $n; [ $n -lt ${last} ] || cp answering.yml '${home.configDir}/config.yml'`,
  );
  force(calling("sh step"));
}

/** A way to the server that passes on a reply only up to its first "a", since a tiny model fills its window in seconds. */
async function stalling(url: string): Promise<string> {
  const { root } = await listen((request, response) => {
    const { method, headers } = request;
    const onward = httpRequest(new URL(request.url, url), { method, headers }, (answer) => {
      let seen = "";
      response.writeHead(answer.statusCode);
      answer.setEncoding("utf8").on("data", (text) => {
        const had = seen.length;
        seen += text;
        response.write((/^.*?"content":"a.*?\n\n/s.exec(seen)?.[0] ?? seen).slice(had));
      });
      if (method === "GET") answer.on("end", () => response.end());
    });
    request.pipe(onward).on("error", () => response.destroy());
    response.on("close", () => onward.destroy());
  });
  return `${root}/v1`;
}

describe.skipIf(lacksLlamaServer("sessions on a real llama-server"))(
  "on a real llama-server",
  () => {
    test("turns reuse the prefix, and go on after tool calls, a cancel and an overflow", async () => {
      const { api, home, force, llama, id } = await start(WITH_TOOLS);
      const first = await api.ask(id, "hi");
      const second = await api.ask(id, "again");
      expect([first.text, second.text]).toEqual(["Hello", "Hello"]);
      expect(second.usage.cached_tokens).toBeGreaterThanOrEqual(first.usage.input_tokens);

      countingTo(home, force, 2);
      expect(await api.ask(id, "count")).toMatchObject({ status: "answered", text: "Done" });
      expect(
        (await api.log(id, "tool.finished")).map(({ message }) => message.text.trim()),
      ).toEqual(["step 1", "step 2"]);

      const rambling = {
        grammar: 'root ::= "a"+ "b"',
        tool_choice: "none",
        logit_bias: [["b", false]],
      };
      force(rambling, { url: await stalling(llama.url) });
      const events = await api.events(id);
      const { turn_id } = await api.send(id, "ramble");
      await events.until((event) => event.type === "message.delta" && event.turn_id === turn_id);
      await api.ok("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);
      expect(await api.wait(id, turn_id)).toMatchObject({ status: "canceled" });

      // Told of a larger window, chi learns of the real one from the server's refusal.
      force(forcing("Still here"), { window_tokens: 100_000 });
      expect(await api.ask(id, "long ".repeat(4000))).toMatchObject({
        status: "answered",
        text: "Still here",
      });
      expect(await api.log(id, "context.rewritten")).toMatchObject([{ reason: "compaction" }]);
      expect((await api.session(id)).context.window_tokens).toBe(8192);
    });

    test("a turn of 200 steps completes in an 8k window", { timeout: 600_000 }, async () => {
      const { api, home, force, id } = await start();
      countingTo(home, force, 200);
      const { turn_id } = await api.send(id, "Count to 200.");
      await (await api.events(id)).until("turn.ended");
      expect(await api.wait(id, turn_id)).toMatchObject({ status: "answered", text: "Done" });
      expect(await api.log(id, "tool.finished")).toHaveLength(200);
      const breaks = await api.log(id, "context.rewritten");
      expect(breaks.length).toBeGreaterThan(1);
      const { context } = await api.session(id);
      expect(context.cache_hit_share).toBeGreaterThan(0.8);
    });
  },
);
