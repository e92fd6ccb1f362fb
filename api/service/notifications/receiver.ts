import { createHash } from "node:crypto";
import type { Env } from "../../base/env.ts";
import type { Config } from "../../config/schema.ts";
import { WEBHOOK_EVENTS } from "../../contract/webhooks.ts";

/** One entry of the config's `webhooks`. */
export interface Receiver {
  /** Names its files. It stays the same when the secret or the events change. */
  key: string;
  /** For logs. The rest of a URL may be a password. */
  label: string;
  url: URL;
  events: readonly string[];
  secret?: Buffer;
  /** While this is set nothing is sent, and nothing is lost. */
  problem?: string;
}

const KNOWN = Object.keys(WEBHOOK_EVENTS);
const SECRET = /^(?:whsec_)?((?:[A-Za-z0-9+/]{4}){4,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)$/;

export function receiversOf({ webhooks }: Config, env: Env): Receiver[] {
  return webhooks.map(({ url: given, secret: written, secret_env, events = KNOWN }, index) => {
    const url = new URL(given);
    const secret = (secret_env === undefined ? written : env[secret_env])?.trim();
    const base64 = SECRET.exec(secret ?? "")?.[1];
    const unknown = events.find((type) => !KNOWN.includes(type));
    const problems: Array<[boolean, string]> = [
      [!/^https?:$/.test(url.protocol), "its url must start with http:// or https://"],
      [unknown !== undefined, `its events can be ${KNOWN.join(" and ")}, not ${unknown}`],
      [secret_env !== undefined && written !== undefined, "it has both secret and secret_env"],
      [secret_env !== undefined && !secret, `${secret_env} is not set in the server's environment`],
      [
        secret !== undefined && !base64,
        'its secret must be base64, as from `echo "whsec_$(openssl rand -base64 32)"`',
      ],
    ];
    const twins = webhooks.slice(0, index).filter((earlier) => earlier.url === given).length;
    return {
      key: createHash("sha256").update(`${twins} ${given}`).digest("hex").slice(0, 16),
      label: `webhooks[${index}] (${url.host})`,
      url,
      events,
      secret: base64 === undefined ? undefined : Buffer.from(base64, "base64"),
      problem: problems.find(([applies]) => applies)?.[1],
    };
  });
}
