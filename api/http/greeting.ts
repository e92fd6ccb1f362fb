import { messageOf } from "../base/errors.ts";
import type { Api } from "../service/api.ts";

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** What a new user needs next: which model chi took, and a line to paste. The token is named, never shown. */
export async function greeting(
  api: Api,
  url: string,
  tokenFile: string,
  dir: string,
): Promise<string[]> {
  const model = await api.models.resolve().then(
    ({ id, chosen }) => ({ line: chosen ?? `Model: ${id}`, fields: {} }),
    (error) => ({ line: messageOf(error), fields: { model: "demo" } }),
  );
  const body = {
    dir: api.config.latest().server.allowed_dirs[0] ?? dir,
    prompt: "What is in this folder?",
    ...model.fields,
  };
  const reachable = url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:");
  const curl = `curl -s ${quoted(`${reachable}/v1/sessions?wait=120`)} -H "Authorization: Bearer $(cat ${quoted(tokenFile)})"`;
  return [
    model.line,
    `API reference: ${reachable}/docs`,
    "Try it:",
    `  ${curl} -d ${quoted(JSON.stringify(body))}`,
  ];
}
