import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { pathsFor } from "../../api/config/paths.ts";
import { Config } from "../../api/config/schema.ts";
import { createModels } from "../../api/models/catalog.ts";
import { startMockModel } from "../support/mock-model.ts";

export const quiet = { debug() {}, info() {}, warn() {}, error() {} };

export const user = (text, fields = {}) => ({ id: "u", role: "user", text, ...fields });
export const assistant = (text, fields = {}) => ({ id: "a", role: "assistant", text, ...fields });
export const result = (id, text, fields = {}) => ({
  id: "t",
  role: "tool",
  tool_call_id: id,
  text,
  ...fields,
});
export const call = (id, name = "read", input = { path: "a" }) => ({ id, name, arguments: input });
export const image = (name) => ({
  id: name,
  mime: "image/png",
  width: 1,
  height: 1,
  bytes: 3,
  name,
});

export const READ = {
  name: "read",
  description: "Read a file.",
  parameters: {
    type: "object",
    properties: {
      path: { type: "string" },
      start_line: { type: "integer" },
      tags: { type: "array" },
    },
  },
};

export function temporaryPaths() {
  const home = mkdtempSync(join(tmpdir(), "chi-models-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return pathsFor({ HOME: home });
}

export async function mock(...options) {
  const server = await startMockModel(...options);
  onTestFinished(() => server.close());
  return server;
}

/** A catalog with discovery off and instant retries, and what it reported. */
export function rig(settings = {}, env = {}) {
  const config = Config.parse({
    discovery: { enabled: false },
    retry: { base_delay: 0 },
    ...settings,
  });
  const paths = temporaryPaths();
  const models = createModels({ config: () => config, env, paths, log: quiet });
  onTestFinished(() => models.close());
  const notices = [];
  const shown = { text: "", reasoning: "" };
  async function ask(request = {}, { model, ...options } = {}) {
    const reset = () => Object.assign(shown, { text: "", reasoning: "" });
    reset();
    return models.generate(
      await models.resolve(model),
      {
        system: "Be brief.",
        tools: [READ],
        messages: [user("hi")],
        readImage: (i) => Buffer.from(i.id),
        ...request,
      },
      {
        signal: new AbortController().signal,
        onDelta: (channel, text) => {
          shown[channel] += text;
        },
        onReset: reset,
        onNotice: (code, text) => notices.push({ code, text }),
        ...options,
      },
    );
  }
  return { models, ask, notices, shown, paths };
}

/** A catalog whose default model is `box:m`, at `url`. */
export function rigAt(url, host = {}, settings = {}, env = {}) {
  return rig(
    { default: { model: "box:m" }, hosts: { box: { url, api: "openai", ...host } }, ...settings },
    env,
  );
}
