import { randomBytes } from "node:crypto";
import { createParser } from "eventsource-parser";
import type { Logger } from "../config/logger.ts";
import type { Env, Paths } from "../config/paths.ts";
import type { Config } from "../config/schema.ts";
import type { ToolCall } from "../contract/messages.ts";
import { messageOf, Refusal } from "../contract/refusal.ts";
import { ModelError } from "./model-error.ts";
import type { HttpClient } from "./model-http.part.ts";
import type { ModelCatalog } from "./types.ts";

export interface ModelsOptions {
  /** Called on each use, so that an edited file takes effect. */
  config: () => Config;
  env: Env;
  paths: Paths;
  log: Logger;
}

export function createModels({ config }: ModelsOptions): ModelCatalog {
  let http: Promise<HttpClient> | undefined;
  return {
    async resolve(name = config().default.model) {
      const { hosts, models } = config();
      const prefix = name?.split(":")[0] ?? "";
      const host = prefix in hosts ? prefix : Object.keys(hosts)[0];
      if (!name || !host)
        throw new Refusal("no_model", "No model is set. Add `hosts` and `default.model` to config.yml.");
      const model = prefix in hosts ? name.slice(prefix.length + 1) : name;
      return { id: `${host}:${model}`, host, name: model, settings: { ...hosts[host], ...models[model] } };
    },
    facts: async ({ settings }) => ({ vision: settings.vision, window: settings.window_tokens }),
    list: async () => ({ hosts: [], models: [] }),
    async generate(target, request, { signal, onDelta }) {
      http ??= import("./model-http.part.ts").then((part) => part.createHttpClient());
      const messages = request.messages.map((message) => ({
        role: message.role,
        content: message.text,
        tool_call_id: message.tool_call_id,
        tool_calls: message.tool_calls?.map(({ id, name, arguments: input }) => ({
          id,
          type: "function",
          function: { name, arguments: JSON.stringify(input) },
        })),
      }));
      const body = JSON.stringify({
        model: target.name,
        stream: true,
        messages: [{ role: "system", content: request.system }, ...messages],
        tools: request.tools.map((tool) => ({ type: "function", function: tool })),
      });
      let text = "";
      let status = 0;
      const calls: ToolCall[] = [];
      const usage = { input_tokens: 0, output_tokens: 0, cached_tokens: 0 };
      const parser = createParser({
        onEvent({ data }) {
          const frame = data === "[DONE]" ? {} : JSON.parse(data);
          const delta = frame.choices?.[0]?.delta;
          if (delta?.content) onDelta?.("text", delta.content);
          text += delta?.content ?? "";
          for (const { function: call } of delta?.tool_calls ?? []) {
            calls.push({
              id: randomBytes(5).toString("hex").slice(1),
              name: call.name,
              arguments: JSON.parse(call.arguments),
            });
          }
          usage.input_tokens = frame.usage?.prompt_tokens ?? usage.input_tokens;
          usage.output_tokens = frame.usage?.completion_tokens ?? usage.output_tokens;
        },
      });
      const decoder = new TextDecoder();
      const url = `${config().hosts[target.host]?.url}/chat/completions`;
      const headers = { "content-type": "application/json" };
      await (await http)
        .send(
          { url, headers, body, signal, connectMs: 10_000, silenceMs: config().server.read_timeout * 1000 },
          {
            start: (code) => {
              status = code;
            },
            data: (chunk) => parser.feed(decoder.decode(chunk, { stream: true })),
          },
        )
        .catch((error) => {
          signal.throwIfAborted();
          throw new ModelError("unreachable", `${target.host} failed: ${messageOf(error)}`);
        });
      if (status !== 200) throw new ModelError("server", `${target.host} answered ${status}.`);
      return {
        finish: "stop",
        message: { text, model: target.id, usage, ...(calls.length ? { tool_calls: calls } : {}) },
      };
    },
    close: async () => (await http)?.close(),
  };
}
