import { Agent, buildConnector } from "undici";
import type { Env } from "../../base/env.ts";
import { openTunnel } from "../../workspace/sandbox/connect.ts";
import { checkUrl, type Reach } from "./reach.ts";

/** Judges each connection as it is opened, so neither a redirect nor a second lookup gets past. */
export function createGuardedAgent(reach: Reach, env: Env): Agent {
  const startTls = buildConnector({});

  return new Agent({
    connect(options, done) {
      checkUrl(`${options.protocol}//${options.host}`, reach, env)
        .then(({ target, route }) => openTunnel(target, route))
        .then((socket) => {
          if (options.protocol === "https:") startTls({ ...options, httpSocket: socket }, done);
          else done(null, socket);
        })
        .catch((error) => done(error, null));
    },
  });
}
