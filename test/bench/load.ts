// Many sessions, many listeners, a long soak and large inputs. It throws when a promise is broken.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, get } from "node:http";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, type Served } from "../support/chi.ts";
import { startMockModel } from "../support/mock-model.ts";
import { caller, inHome, ms, quantile, row, rssMiB, timed, times } from "./measure.ts";

const STREAMING_SESSIONS = 500;
const TOKENS = 100;
const [READERS, STALLED, HALF_CLOSED] = [800, 100, 100];
const SOAK_TURNS = 20_000;

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const descriptors = (pids: number[]): number =>
  pids.reduce((sum, pid) => sum + readdirSync(`/proc/${pid}/fd`).length, 0);

function demand(holds: boolean, fault: string): void {
  if (!holds) throw new Error(fault);
}

/** Resolves once the stream is open. */
function listen({ url, token }: Served, id: string, onText: (text: string) => void) {
  const options = { headers: { authorization: `Bearer ${token}` }, agent: false };
  return new Promise((opened, failed) => {
    const request = get(`${url}/v1/sessions/${id}/events`, options, (response) => {
      response.setEncoding("utf8").on("data", onText);
      opened(() => request.destroy());
    });
    request.on("error", failed);
  });
}

/** A host that holds back every reply until all the requests are in, then writes ten tokens a second to each. */
async function startChorus() {
  const frame = (delta, finish_reason = null) =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
  const open = [];
  const server = createServer(async (request, response) => {
    if (request.method === "GET") return response.writeHead(404).end();
    request.resume();
    if (
      open.push(response.writeHead(200, { "content-type": "text/event-stream" })) !==
      STREAMING_SESSIONS
    )
      return;
    for (const _ of range(TOKENS)) {
      for (const each of open) each.write(frame({ content: "la " }));
      await sleep(100);
    }
    for (const each of open) each.end(`${frame({}, "stop")}data: [DONE]\n\n`);
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return server;
}

const manySessions = () =>
  inHome(async (home) => {
    const model = await startChorus();
    try {
      home.configure({
        hosts: { box: { url: `http://127.0.0.1:${model.address().port}/v1`, api: "openai" } },
      });
      const server = await home.serve();
      const call = caller(server);
      const heard = range(STREAMING_SESSIONS).map(() => "");
      const start = async (n) => {
        const { id } = (await call("/v1/sessions", { dir: home.dir })).session;
        await listen(server, id, (text) => {
          heard[n] += text;
        });
        await call(`/v1/sessions/${id}/turns`, { prompt: "hi" });
      };
      const started = await timed(() => Promise.all(range(STREAMING_SESSIONS).map(start)));
      await eventually(
        () => heard.every((text) => /event: turn\.ended\n.*\n/.test(text.slice(-2000))),
        "turns",
        180_000,
      );
      const sound = heard.filter((text) =>
        text.includes(`"answered","text":"${"la ".repeat(TOKENS).trim()}`),
      );
      // They all work in one folder, and are told so.
      const otherNotice = /event: notice\ndata: (?!.*"shared_folder")/;
      demand(
        sound.length === heard.length && !heard.some((text) => otherNotice.test(text)),
        "A turn went wrong.",
      );
      const workers = home.workerPids();
      const note = `no error; ${workers.length} workers; all acknowledged in ${ms(started)}`;
      row(
        `${STREAMING_SESSIONS} sessions streaming at once`,
        `${rssMiB([server.process.pid, ...workers])} MiB`,
        note,
      );
    } finally {
      model.close().closeAllConnections();
    }
  });

async function rawClient({ port, token }: Served, id: string) {
  const socket = connect(port, "127.0.0.1").on("error", () => socket.destroy());
  socket.write(
    `GET /v1/sessions/${id}/events HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${token}\r\n\r\n`,
  );
  await once(socket, "readable");
  return socket;
}

/** Ten sessions have 80 readers each. The first also has those that do not read, and gets enough to fill them. */
const manyListeners = () =>
  inHome(async (home) => {
    const server = await home.serve();
    const [call, { pid }] = [caller(server), server.process];
    const ids = await Promise.all(
      range(10).map(async () => (await call("/v1/sessions", { dir: home.dir })).session.id),
    );
    const note = (id, text) => call(`/v1/sessions/${id}/notes`, { text });
    let heard = () => {};
    const onText = (text) => text.includes("ping") && heard();
    for (const n of range(READERS)) await listen(server, ids[n % ids.length], onText);
    const fanOut = async () => {
      const samples = [];
      for (const n of range(100)) {
        let left = READERS / ids.length;
        const all = new Promise((done) => {
          heard = () => --left === 0 && done();
        });
        samples.push(await timed(() => Promise.all([note(ids[n % ids.length], "ping"), all])));
      }
      return quantile(samples, 0.5);
    };
    const flood = async () => {
      for (const _ of range(400)) await note(ids[0], "x".repeat(16_000));
      return rssMiB([pid]);
    };
    await fanOut();
    const [alone, held] = [await fanOut(), descriptors([pid])];

    const stalled = await Promise.all(range(STALLED).map(() => rawClient(server, ids[0])));
    for (const socket of await Promise.all(range(HALF_CLOSED).map(() => rawClient(server, ids[0]))))
      socket.end();
    const full = await flood();
    const filledAt = performance.now();
    const beside = await fanOut();
    row(
      `a note to its ${READERS / ids.length} readers, beside ${STALLED} stalled clients`,
      times(beside, alone),
      `${ms(beside)} against ${ms(alone)}`,
    );
    const later = await flood();
    row(
      "server with 1,000 SSE clients, after 6 MB more for the stalled",
      `${later} MiB`,
      `${full} MiB before`,
    );
    await eventually(
      () => descriptors([pid]) < held + 10,
      "stalled clients to be disconnected",
      180_000,
    );
    row(
      "stalled and half-closed clients are gone after",
      `${Math.round((performance.now() - filledAt) / 1000)} s`,
    );
    await fanOut();
    for (const socket of stalled) socket.destroy();
  });

/** Ten clients, each with a new session every ten turns, so that sessions are taken and let go all along. */
const soak = () =>
  inHome(async (home) => {
    const server = await home.serve();
    const call = caller(server);
    const conversation = async () => {
      const { id } = (await call("/v1/sessions", { dir: home.dir })).session;
      const hangUp = await listen(server, id, () => {});
      for (const _ of range(10)) await call(`/v1/sessions/${id}/turns?wait=60`, { prompt: "hi" });
      hangUp();
    };
    const marks = [];
    for (const _quarter of range(4)) {
      for (const _ of range(SOAK_TURNS / 400)) await Promise.all(range(10).map(conversation));
      await sleep(1000);
      const pids = [server.process.pid, ...home.workerPids()];
      marks.push({ memory: rssMiB(pids), files: descriptors(pids) });
    }
    const all = (name) => `after each quarter: ${marks.map((mark) => mark[name]).join(", ")}`;
    row(`server and workers after ${SOAK_TURNS} turns`, `${marks[3].memory} MiB`, all("memory"));
    row("their file descriptors", String(marks[3].files), all("files"));
    demand(marks[3].files < marks[0].files + 50, "File descriptors leak.");
    demand(marks[3].memory < marks[1].memory * 1.25, "Memory grows.");
  });

function processorMs(pids: number[]): number {
  const ticks = pids.flatMap((pid) =>
    readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13),
  );
  return ticks.reduce((sum, each) => sum + Number(each) * 10, 0);
}

/** The processor time and the memory that `work` costs a warmed server and worker: the mean of three sessions. */
const cost = (work) =>
  inHome(async (home) => {
    const model = await startMockModel("pong", { keepRequests: false, window: 10_000_000 });
    try {
      home.configure({ hosts: { box: { url: model.url, api: "openai" } } });
      const server = await home.serve();
      const call = caller(server);
      const create = async () =>
        `/v1/sessions/${(await call("/v1/sessions", { dir: home.dir })).session.id}`;
      for (const _ of range(50)) await call(`${await create()}/turns?wait=60`, { prompt: "hi" });
      const pids = [server.process.pid, ...home.workerPids()];
      const [time, memory] = [processorMs(pids), rssMiB(pids)];
      for (const _ of range(3)) await work(call, await create(), model);
      return {
        time: (processorMs(pids) - time) / 3,
        memory: Math.round((rssMiB(pids) - memory) / 3),
      };
    } finally {
      await model.close();
    }
  });

const longPrompt = (bytes: number) => (call, session) =>
  call(`${session}/turns?wait=60`, { prompt: "word ".repeat(bytes / 5) });

const manyMessages = (delivery: string) => (count: number) => async (call, session, model) => {
  model.queue({ hang: true });
  const asked = model.nextRequest();
  await call(`${session}/turns`, { prompt: "hi" });
  await asked;
  for (const _ of range(count)) await call(`${session}/turns`, { prompt: "more", delivery });
  await call(`${session}/stop`, {});
};

async function tenTimes() {
  const inputs = [
    ["a prompt of 4 MB against 400 kB", longPrompt, 400_000],
    ["1,000 queued turns against 100, sent and stopped", manyMessages("queue"), 100],
    ["1,000 steers against 100, sent and stopped", manyMessages("steer"), 100],
  ];
  for (const [name, input, usual] of inputs) {
    const [small, large] = [await cost(input(usual)), await cost(input(usual * 10))];
    const note = `${ms(large.time)} of processor against ${ms(small.time)}; adds ${large.memory} MiB against ${small.memory}`;
    row(name, times(large.time, small.time), note);
  }
}

export default async function load() {
  for (const scenario of [manySessions, manyListeners, soak, tenTimes]) await scenario();
}
