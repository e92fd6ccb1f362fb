// A receiver is one entry of the config's `webhooks`: a URL that events are posted to.

import type { Env } from "../../base/env.ts";
import { findProxyUnlessLocal } from "../../base/find-proxy.ts";
import { sha256Hex } from "../../base/hash.ts";
import type { Config } from "../../config/schema.ts";
import {
  expandHeaders,
  listHeaderVariables,
  type WebhookEntry,
} from "../../config/webhook-schema.ts";
import { SESSION_WEBHOOK_EVENTS, WEBHOOK_HEADERS } from "../../contract/webhooks.ts";
import { FORMATS, type FormatName, isFormatName } from "./formats.ts";

const EVENT_TYPES = [...SESSION_WEBHOOK_EVENTS, "schedule.disabled"];
/** Base64 of at least 12 bytes, with or without the prefix that Standard Webhooks gives it. */
const SECRET = /^(?:whsec_)?(?:[A-Za-z0-9+/]{4}){4,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;
const DEFAULT_LONG_TURN_SECONDS = 300;

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;
/** The request's framing and its signature depend on these. */
const RESERVED_HEADERS = [
  ...["content-length", "transfer-encoding", "connection", "host"],
  ...Object.keys(WEBHOOK_HEADERS),
];

export interface Receiver {
  /** Its place in the config's list. */
  index: number;
  /** Names its files. It stays the same when the secret or the events change. */
  key: string;
  /** Names it in logs, since the rest of a URL may be a password. */
  label: string;
  url: URL;
  proxy?: string;
  events: readonly string[];
  /** It gets only those of `events` that need a person. */
  needsPerson: boolean;
  longTurnSeconds: number;
  format: FormatName;
  /** They take the place of chi's own of the same names. */
  headers: Record<string, string>;
  secret?: string;
  /** A mistake in the entry. While there is one, nothing is sent and nothing is lost. */
  problem?: string;
}

/** Reads the config's receivers. One with a mistake is returned too, with its `problem`. */
export function parseReceivers({ webhooks }: Config, env: Env): Receiver[] {
  return webhooks.map((entry, index) => {
    const url = new URL(entry.url);
    const secret = (entry.secret_env === undefined ? entry.secret : env[entry.secret_env])?.trim();
    const earlierUses = webhooks.slice(0, index).filter((other) => other.url === entry.url).length;
    const format = entry.format?.toLowerCase() ?? "json";

    // A program written for release 0.1.0 expects a session in every payload.
    const isForPeople = format !== "json" || entry.needs_person === true;

    return {
      index,
      key: sha256Hex(`${earlierUses} ${entry.url}`).slice(0, 16),
      label: `webhooks[${index}] (${url.host})`,
      url,
      proxy: findProxyUnlessLocal(url.href, env),
      events: entry.events ?? (isForPeople ? EVENT_TYPES : SESSION_WEBHOOK_EVENTS),
      needsPerson: entry.needs_person ?? false,
      longTurnSeconds: entry.long_turn_seconds ?? DEFAULT_LONG_TURN_SECONDS,
      format: isFormatName(format) ? format : "json",
      headers: expandHeaders(entry, env),
      secret,
      problem: findProblem(entry, url, secret) ?? findHeaderProblem(entry, env),
    };
  });
}

function findProblem(
  entry: WebhookEntry,
  url: URL,
  secret: string | undefined,
): string | undefined {
  if (!/^https?:$/.test(url.protocol)) return "its url must start with http:// or https://";

  const unknownType = entry.events?.find((type) => !EVENT_TYPES.includes(type));
  if (unknownType !== undefined) {
    return `its events can be ${EVENT_TYPES.join(", ")}, not ${unknownType}`;
  }

  if (entry.format !== undefined && !isFormatName(entry.format.toLowerCase())) {
    return `its format can be ${Object.keys(FORMATS).join(" or ")}, not ${entry.format}`;
  }

  if (entry.secret_env !== undefined) {
    if (entry.secret !== undefined) return "it has both secret and secret_env";
    if (!secret) return `${entry.secret_env} is not set in the server's environment`;
  }
  if (secret !== undefined && !SECRET.test(secret)) {
    return 'its secret must be base64, as from `echo "whsec_$(openssl rand -base64 32)"`';
  }
  return undefined;
}

/** A header's value may be a secret, so it is never quoted. */
function findHeaderProblem(entry: WebhookEntry, env: Env): string | undefined {
  const unset = listHeaderVariables(entry).find((name) => !env[name]?.trim());
  if (unset !== undefined) return `${unset} is not set in the server's environment`;

  for (const [name, value] of Object.entries(expandHeaders(entry, env))) {
    if (!HEADER_NAME.test(name)) return "one of its headers has a name that HTTP does not allow";
    if (RESERVED_HEADERS.includes(name)) return `chi sets the header ${name} itself`;
    if (!HEADER_VALUE.test(value)) return `its header ${name} must be one line of ASCII`;
  }
  return undefined;
}
