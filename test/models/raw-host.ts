import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const sse = (...frames) =>
  frames.map((f) => `data: ${typeof f === "string" ? f : JSON.stringify(f)}\n\n`).join("");
export const delta = (fields, finish_reason = null) => ({
  choices: [{ index: 0, delta: fields, finish_reason }],
});
export const ended = (reason = "stop") => sse(delta({}, reason), "[DONE]");
export const events = (...frames) => frames.map((f) => `event: ${f.type}\n${sse(f)}`).join("");

export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { server, close, root: `http://127.0.0.1:${server.address().port}` };
}

/**
 * Answers each chat request with `answer`, a stream's text or `{ status, body, headers }`, and other paths from
 * `routes`. With `bytewise` each byte is an HTTP chunk of its own, so the client reads it apart from its neighbours.
 */
export async function rawHost(answer, { bytewise = false, routes = {} } = {}) {
  const paths = [];
  const { root } = await listen(async (request, response) => {
    const sent = Buffer.concat(await request.toArray()).toString();
    paths.push(request.url);
    const route =
      typeof routes[request.url] === "function"
        ? routes[request.url](sent && JSON.parse(sent), request)
        : routes[request.url];
    const chat = /completions$|messages$/.test(request.url);
    const other = route ? { body: route } : { status: 404, body: "404 page not found" };
    const {
      status = 200,
      body,
      headers,
    } = chat ? (typeof answer === "string" ? { body: answer } : answer) : other;
    const bytes = Buffer.from(typeof body === "string" ? body : JSON.stringify(body));
    response.writeHead(status, headers);
    if (bytewise) for (const byte of bytes) response.write(Buffer.of(byte));
    response.end(bytewise ? undefined : bytes);
  });
  return {
    root,
    url: `${root}/v1`,
    paths,
    chats: () => paths.filter((path) => /completions$|messages$/.test(path)).length,
  };
}
