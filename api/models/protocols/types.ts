import type { Json } from "../../base/json.ts";
import type { ThinkingLevel } from "../../contract/common.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import type { Channel, ChatRequest, ModelTarget, Reply } from "../types.ts";
import type { Encoded } from "./json-body.ts";
import type { Quirks } from "./quirks.ts";

/** Everything that decides the bytes of one request. */
export interface Ask {
  host: Endpoint;
  target: ModelTarget;
  request: ChatRequest;
  level: ThinkingLevel;
  /** The most output, where the request or the config sets it. */
  cap: number | undefined;
  /** How many images may go as images: 0 for a model that cannot see. */
  maxImages: number;
  quirks: Quirks;
  staleSignatures: WeakSet<object>;
  encoded: Encoded;
}

export interface Prepared {
  url: string;
  body: Buffer;
  /** The body, less its system prompt, tools and messages. */
  fields: Json;
  /** Ids of the images in it. */
  images: string[];
  /** Whether signed thinking is in it. */
  signed: boolean;
  /** How many ways to ask for the thinking level are left, the one in use included. */
  thinkingForms: number;
}

export interface RawCall {
  /** The host's own id, if it gave one. */
  id?: string;
  name: string;
  /** JSON text, which may be broken. */
  arguments: string;
}

export interface Counts {
  /** The whole prompt. */
  input?: number;
  output?: number;
  cached?: number;
  cacheWritten?: number;
  cost?: number;
}

/** A reply as the host gave it. */
export interface Draft {
  text: string;
  reasoning: string;
  calls: RawCall[];
  finish: Reply["finish"];
  counts: Counts;
  hostData?: Json;
  /** Set when the host is one that cuts a long prompt without a word. */
  mayTruncate?: boolean;
}

/** Where a reply goes while it is written. */
export interface Sink {
  delta(channel: Channel, text: string): void;
  /** Output that is not shown, such as a tool call. */
  progress(): void;
}

export interface ReplyReader {
  /** Takes a stream's frame, or a whole reply from a host that does not stream. */
  read(frame: Json): void;
  /** Whether the host has said why the reply ended. */
  readonly finished: boolean;
  draft(): Draft;
}
