import { join, resolve } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { tuneEngine } from "../../runtime/launcher.ts";
import type { Env } from "../base/env.ts";
import { widenThreadPool } from "../base/thread-pool.ts";
import { closeApi, createApi } from "../service/api.ts";
import { Webhooks } from "../service/notifications/webhooks.ts";
import { ScheduleRunner } from "../service/schedules/runner.ts";
import { recordSecretFiles } from "../store/secret-locations.ts";
import { SignInCodes } from "../store/sign-in-codes.ts";
import { Tokens } from "../store/tokens.ts";
import { offerWorkers } from "../worker/server-spawner.ts";
import { supervise } from "../worker/supervisor.ts";
import { createApp } from "./app.ts";
import { Authenticator } from "./authenticator.ts";
import { discardUnreadBody } from "./body.ts";
import { ConnectionLimit } from "./connection-limit.ts";
import { createApiExample, createPageLinks } from "./greeting.ts";
import { closeServer, type ListenOptions, listen } from "./listen.ts";
import { ServerMetrics } from "./metrics/server-metrics.ts";
import { createOriginCheck, isLoopback } from "./origin-check.ts";
import { createRequestLog } from "./request-log.ts";
import { addStaticRoutes } from "./static-files.ts";

const PLAIN_HTTP_WARNING =
  "plain HTTP beyond loopback shows tokens and code to the network. " +
  "Use --tls-cert and --tls-key, or SSH.";

export interface ServeOptions extends Partial<ListenOptions> {
  env: Env;
  /** A file whose token takes the place of the state folder's. */
  tokenFile?: string;
  /** Prints the one line that scripts read: where the server listens. */
  out(line: string): void;
  /** Prints what is meant for a person. */
  err(line: string): void;
}

/** Serves until SIGTERM or SIGINT. Workers, and so every turn, carry on after it. */
export async function serve({ env, tokenFile, out, err, ...flags }: ServeOptions): Promise<void> {
  widenThreadPool();

  const warn = (line: string): void => err(`warning: ${line}`);
  const api = createApi(env, "server");
  const { config, log, workers } = api;
  workers.pool.hasServerEnv = true;
  const { web } = config.get();
  const address = { ...flags, host: flags.host ?? web.host, port: flags.port ?? web.port };

  const tokens = new Tokens(config.paths.state, tokenFile);
  // This creates the main token on a first start, and refuses a token file that cannot be used.
  tokens.main();
  await recordSecretFiles(env, [tokenFile, flags.tlsKey]);
  const codes = new SignInCodes(config.paths.state);
  const authenticator = new Authenticator(tokens, codes);

  const webhooks = new Webhooks(api, warn);
  const metrics = new ServerMetrics(api, webhooks);
  const connections = new ConnectionLimit();
  const app = createApp({
    api,
    authenticator,
    metrics,
    connections,
    prepare(app) {
      app.use(createRequestLog(log, metrics), createOriginCheck(config, address.host));
      addStaticRoutes(app);
    },
  });

  const stopSignal = new Promise((stop) => process.once("SIGTERM", stop).once("SIGINT", stop));
  // The adapter's own cleanup gives a refused body only half a second.
  const handleRequest = getRequestListener(app.fetch, { autoCleanupIncoming: false });
  const { server, url } = await listen(address, (incoming, response) => {
    discardUnreadBody(incoming, response);
    return handleRequest(incoming, response);
  });
  server.on("connection", (socket) => connections.add(socket));
  server.on("error", (error) => log.error({ err: error }, "cannot accept a connection"));

  const stopOffering = offerWorkers(workers.pool, log);
  const schedules = new ScheduleRunner(api, tokens);
  await schedules.start();
  out(`listening on ${url}`);
  const stopSupervising = supervise(workers, log);
  webhooks.start();
  tuneEngine();

  for (const warning of config.report().warnings) warn(warning);
  if (!address.tlsCert && !isLoopback(address.host)) warn(PLAIN_HTTP_WARNING);

  // Not awaited: finding a model can be slow, and must not hold up a stop.
  const tokenPath = resolve(tokenFile ?? join(config.paths.state, "token"));
  Promise.all([createPageLinks(url, codes), createApiExample(api, url, tokenPath)]).then(
    ([links, example]) => {
      for (const line of [...links, ...example]) err(line);
    },
    (error) => log.error({ err: error }, "cannot greet"),
  );

  await stopSignal;
  log.info({}, "server stops");
  const schedulesStopped = schedules.stop();
  stopSupervising();
  stopOffering();
  webhooks.stop();
  authenticator.close();
  await closeServer(server);
  await schedulesStopped;
  await closeApi(api);
}
