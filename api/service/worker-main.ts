// The worker process. See worker/spawn.ts for its command line.
import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { setImmediate } from "node:timers/promises";
import { parseArgs } from "node:util";
import { loadNextModule, tuneEngine } from "../../runtime/launcher.ts";
import { widenThreadPool } from "../base/thread-pool.ts";
import { openLog } from "../config/log-file.ts";
import { ConfigSource } from "../config/source.ts";
import type { Services } from "../engine/feature.ts";
import { lazyGuardrails } from "../guardrails/load.ts";
import { createModels } from "../models/catalog.ts";
import { withoutSecrets } from "../models/secrets.ts";
import { readIfPresent } from "../store/durable.ts";
import { WorkerGateway } from "../worker/gateway.ts";
import { installedVersion } from "../worker/install.ts";
import { Worker } from "../worker/worker.ts";
import type { CreateContext } from "./create-session.ts";

// Not strict: an older worker must start when a newer chi passes it a flag that it does not know.
const { values } = parseArgs({
  strict: false,
  options: {
    socket: { type: "string" },
    pointer: { type: "string" },
    solo: { type: "boolean" },
    server: { type: "boolean" },
  },
});
const { socket, pointer } = values;
if (typeof socket !== "string") throw new Error("A worker is started by chi, with --socket.");

widenThreadPool();

const env = { ...process.env };
const config = new ConfigSource(env);
const log = openLog(config.paths, "worker", config.latest().log.level);
const peers = new WorkerGateway(env, config.paths.state, log);
peers.pool.hasServerEnv = values.server === true;

const loadProposals = () => import("./schedules/proposals.ts");

const services: Services = {
  env,
  config,
  log,
  models: createModels({ config: () => config.latest(), env, paths: config.paths, log }),
  peers,
  async createDelegate({ id, prepareEvents, ...child }) {
    const { createSession } = await import("./create-session.ts");
    await createSession(context, { id, origin: { kind: "delegate", ...child }, prepareEvents });
  },
  schedules: {
    preview: async (proposal) => (await loadProposals()).previewProposal(context, proposal),
    accept: async (proposal, by) => (await loadProposals()).acceptProposal(context, proposal, by),
  },
  guardrails: lazyGuardrails(config, withoutSecrets(env, config.latest())),
  anyTurnRunning: () =>
    [...worker.sessions.values()].some(({ agent }) => agent.state.turn && !agent.state.question),
};
const context: CreateContext = { env, config, models: services.models, store: peers.store };
const self = { pid: process.pid, version: installedVersion(), socket };
const worker: Worker = new Worker(self, values.solo === true, services, peers.pool, () => exit(0));
const server = createServer((client) => worker.accept(client));

function exit(status: number): void {
  if (typeof pointer === "string" && readIfPresent(pointer) === socket) {
    rmSync(pointer, { force: true });
  }

  server.close();
  log.info({ status }, "worker exits");
  process.exit(status);
}

server.listen({ path: socket, backlog: 4096 }, () => {
  // Whoever started this process stops reading its output once it is ready.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => stream.destroy());

  // A stray error, such as a plugin's, must not end the turns of every session here.
  process.on("uncaughtException", (error) => log.error({ err: error }, "uncaught error"));
  for (const signal of ["SIGTERM", "SIGINT"]) {
    process.once(signal, () => worker.close().then(() => exit(0)));
  }

  log.info({ version: self.version }, "worker starts");
  process.stdout.write(`${JSON.stringify(self)}\n`);

  void warmUp();
});

/** Loads a turn's code while the first order is on its way. */
async function warmUp(): Promise<void> {
  // What Node loads for this by itself would load more slowly once the engine is tuned.
  await import("../models/transport/http-client.ts");
  tuneEngine();

  while (worker.sessions.size === 0 && loadNextModule()) await setImmediate();
}
