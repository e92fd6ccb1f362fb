import { join } from "node:path";
import type { Home } from "../../support/chi.ts";
import type { Client } from "../../support/client.ts";

/** Saves a plugin in the config folder; `body` is that of its function, which takes `chi`. */
export const savePlugin = (home: Home, name: string, body: string) =>
  home.write(
    join(home.configDir, "plugins", `${name}.mjs`),
    `export default async (chi) => {\n${body}\n};\n`,
  );

export const lastText = (request) => request.messages.at(-1).content;
export const toolNames = (request) => request.tools.map((tool) => tool.function.name);
export const notices = async (api: Client, id: string) =>
  (await api.log(id, "notice")).map(({ text }) => text);
export const results = async (api: Client, id: string) =>
  (await api.log(id, "tool.finished")).map(({ message }) => message);
export const restart = (api: Client, id: string) =>
  api.ok("POST", `/v1/sessions/${id}/restart`, {});
