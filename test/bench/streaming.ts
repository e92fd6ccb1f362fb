import { once } from "node:events";
import { createServer, get } from "node:http";
import { bareNode, caller, inHome, ms, quantile, row, times } from "./measure.ts";

const SESSIONS = 50;
const ROUNDS = 5;
const TOKENS = 250;
const TOKEN_MS = 20;

/** A host that writes 50 tokens a second to each request, each token being the time at which it was written. */
async function startClockModel() {
  const frame = (delta, finish_reason = null) =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
  const server = createServer((request, response) => {
    if (request.method === "GET") return response.writeHead(404).end();
    request.resume();
    response.writeHead(200, { "content-type": "text/event-stream" });
    let left = TOKENS;
    const timer = setInterval(() => {
      if (left-- > 0)
        return response.write(frame({ content: `<${performance.now().toFixed(2)}>` }));
      clearInterval(timer);
      response.end(`${frame({}, "stop")}data: [DONE]\n\n`);
    }, TOKEN_MS);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Collects each token's delay, and resolves with a function that resolves when the turn has ended. */
function listen({ url, token }, id, delays) {
  return new Promise((connected) => {
    get(
      `${url}/v1/sessions/${id}/events`,
      { headers: { authorization: `Bearer ${token}` } },
      (response) => {
        response.setEncoding("utf8").on("data", (text) => {
          const now = performance.now();
          for (const [line] of text.matchAll(/^data: \{"type":"message\.delta".*/gm)) {
            for (const [, written] of line.matchAll(/<([\d.]+)>/g))
              delays.push({ at: now, delay: now - Number(written) });
          }
          if (text.includes("event: turn.ended")) response.destroy();
        });
        connected(
          () => new Promise((ended) => (response.closed ? ended() : response.on("close", ended))),
        );
      },
    );
  });
}

export default function streaming() {
  return inHome(async (home) => {
    const model = await startClockModel();
    home.configure({
      hosts: { box: { url: `http://127.0.0.1:${model.address().port}/v1`, api: "openai" } },
    });
    const server = await home.serve();
    const call = caller(server);
    const round = async () => {
      const delays = [];
      const create = async () => (await call("/v1/sessions", { dir: home.dir })).session.id;
      const ids = await Promise.all(Array.from({ length: SESSIONS }, create));
      const endings = await Promise.all(ids.map((id) => listen(server, id, delays)));
      for (const id of ids) await call(`/v1/sessions/${id}/turns`, { prompt: "hi" });
      const allStarted = performance.now();
      await Promise.all(endings.map((ended) => ended()));
      if (delays.length < SESSIONS * TOKENS * 0.99)
        throw new Error(`Only ${delays.length} tokens arrived.`);
      const late = (tokens, q) =>
        quantile(
          tokens.map(({ delay }) => delay),
          q,
        );
      const steady = delays.filter(({ at, delay }) => at - delay > allStarted);
      return {
        median: late(steady, 0.5),
        steady: late(steady, 0.99),
        whole: late(delays, 0.99),
        bare: await bareNode(),
      };
    };
    await round();
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push(await round());
    const middle = (key) =>
      quantile(
        rounds.map((each) => each[key]),
        0.5,
      );
    const note = (key) => `${times(middle(key), middle("bare"))} bare node`;
    const name = `token to SSE client, 99th percentile, ${SESSIONS} streaming`;
    row(name, ms(middle("steady")), `${note("steady")}; median ${ms(middle("median"))}`);
    row("the same, with the burst in which their turns start", ms(middle("whole")), note("whole"));
    model.close().closeAllConnections();
  });
}
