import { once } from "node:events";
import type { Server } from "node:http";
import { join, resolve } from "node:path";
import { getRequestListener } from "@hono/node-server";
import type { Env } from "../base/env.ts";
import { closeApi, createApi } from "../service/api.ts";
import { Webhooks } from "../service/notifications/webhooks.ts";
import { SignInCodes } from "../store/sign-in-codes.ts";
import { Tokens } from "../store/tokens.ts";
import { supervise } from "../worker/supervisor.ts";
import { createApp } from "./app.ts";
import { discardRest } from "./body.ts";
import { serveDocs } from "./docs.ts";
import { greeting } from "./greeting.ts";
import { type Address, listen } from "./listen.ts";
import { Counters } from "./metrics/report.ts";
import { isLoopback, originCheck } from "./origin-check.ts";
import { pageGreeting, servePage } from "./page.ts";
import { requestLog } from "./request-log.ts";
import { tokenDoor } from "./token-door.ts";

const DRAIN_MS = 3000;

export interface ServeOptions extends Partial<Address> {
  env: Env;
  tokenFile?: string;
  out(line: string): void;
  err(line: string): void;
}

/** Serves until SIGTERM or SIGINT. Workers, and so every turn, carry on after it. */
export async function serve({ env, tokenFile, out, err, ...flags }: ServeOptions): Promise<void> {
  const api = createApi(env, "server");
  const { config, log, hub } = api;
  const { web } = config.get();
  const address = { ...flags, host: flags.host ?? web.host, port: flags.port ?? web.port };
  const tokens = new Tokens(config.paths.state, tokenFile);
  tokens.main();
  const codes = new SignInCodes(config.paths.state);
  const door = tokenDoor(tokens, codes);
  const webhooks = new Webhooks(api, (line) => err(`warning: ${line}`));
  const counters = new Counters(webhooks);
  const counted = { ...api, counters };
  const app = createApp(counted, door, (app) => {
    app.use(
      requestLog(log, (served) => counters.requests.count(served)),
      originCheck(config, address.host),
    );
    serveDocs(app);
    servePage(app);
  });

  const stopped = new Promise((stop) => process.once("SIGTERM", stop).once("SIGINT", stop));
  // The adapter's own cleanup gives a refused body only half a second.
  const answer = getRequestListener(app.fetch, { autoCleanupIncoming: false });
  const { server, url } = await listen(address, (incoming, response) => {
    discardRest(incoming, response);
    return answer(incoming, response);
  });
  out(`listening on ${url}`);
  const stopSupervising = supervise(hub, log);
  for (const warning of config.report().warnings) err(`warning: ${warning}`);
  if (!address.tlsCert && !isLoopback(address.host)) {
    err(
      "warning: plain HTTP beyond loopback shows tokens and code to the network. Use --tls-cert and --tls-key, or SSH.",
    );
  }
  const tokenPath = resolve(tokenFile ?? join(config.paths.state, "token"));
  Promise.all([pageGreeting(url, codes), greeting(api, url, tokenPath, process.cwd())]).then(
    (parts) => parts.flat().forEach((line) => void err(line)),
    (error) => log.error({ err: error }, "cannot greet"),
  );

  await stopped;
  log.info({}, "server stops");
  stopSupervising();
  webhooks.stop();
  door.close();
  await drain(server);
  await closeApi(api);
}

/** Requests under way get a moment to finish. */
async function drain(server: Server): Promise<void> {
  // A kept-alive connection can still bring a new one, such as a stream that would end as soon as it had begun.
  server.removeAllListeners("request").on("request", (_incoming, response) => response.destroy());
  const idle = setInterval(() => server.closeIdleConnections(), 20);
  const rest = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await once(server.close(), "close");
  clearInterval(idle);
  clearTimeout(rest);
}
