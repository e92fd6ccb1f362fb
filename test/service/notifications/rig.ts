import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { eventually } from "../../support/chi.ts";
import { Client } from "../../support/client.ts";

/** `answer` gives each request's status. `texts` are the answers that it has accepted. */
export async function startReceiver(answer = (_payload) => 204) {
  const attempts = [];
  let open = 0;
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const attempt = {
      headers: request.headers,
      path: request.url,
      body,
      payload: JSON.parse(body),
      status: 0,
    };
    attempts.push(attempt);
    receiver.mostAtOnce = Math.max(receiver.mostAtOnce, ++open);
    response.on("close", () => open--);
    attempt.status = await receiver.answer(attempt.payload);
    response.writeHead(attempt.status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const texts = () =>
    attempts.filter(({ status }) => status === 204).map(({ payload }) => payload.data?.text);
  const got = (text) => eventually(() => texts().includes(text), `the webhook for "${text}"`);
  const receiver = {
    url: `http://127.0.0.1:${server.address().port}/hook`,
    attempts,
    mostAtOnce: 0,
    answer,
    texts,
    got,
  };
  return receiver;
}

export async function serve(home) {
  const server = await home.serve();
  return { server, api: new Client(server.url, server.token, home.dir) };
}
