import type { Json } from "../../base/json.ts";
import type { ThinkingLevel } from "../../contract/common.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import type { Channel, ChatRequest, ModelTarget, Reply } from "../types.ts";
import type { EncodingCache } from "./json-body.ts";
import type { HostQuirks } from "./quirks.ts";

/** A wire format: how a request is written, and how its reply is read. */
export interface Protocol {
  prepareRequest(context: RequestContext): PreparedRequest;
  createReader(context: RequestContext, listener: ReplyListener): ReplyReader;
}

/** Everything that decides the bytes of one request. */
export interface RequestContext {
  host: Endpoint;
  target: ModelTarget;
  request: ChatRequest;
  level: ThinkingLevel;
  /** The output limit, where the request or the config sets one. */
  maxTokens: number | undefined;
  /** How many images may be sent as images. It is 0 for a model that cannot see. */
  maxImages: number;
  quirks: HostQuirks;
  /** The `host_data` of messages whose signatures the host has stopped accepting. */
  staleSignatures: WeakSet<object>;
  encodingCache: EncodingCache;
}

/** A request that is ready to send, with what is needed to interpret a refusal of it. */
export interface PreparedRequest {
  url: string;
  body: Buffer;
  /** The body without its system prompt, tools and messages. */
  fields: Json;
  imageIds: string[];
  hasSignedThinking: boolean;
  /** How many ways to ask for the thinking level are left, including the one in use. */
  thinkingFormsLeft: number;
}

/** A tool call as the host gave it. */
export interface RawToolCall {
  /** The host's own id, if it gave one. */
  id?: string;
  name: string;
  /** JSON text, which may be broken. */
  arguments: string;
}

/** The usage that a host reported. Any figure may be missing. */
export interface TokenCounts {
  /** The whole prompt, including its cached part. */
  input?: number;
  output?: number;
  cached?: number;
  cacheWritten?: number;
  cost?: number;
}

/** A reply as the host gave it. */
export interface RawReply {
  text: string;
  reasoning: string;
  calls: RawToolCall[];
  finish: Reply["finish"];
  counts: TokenCounts;
  /** The model that the host says it used. */
  model?: string;
  /** What the host wants back with this message in later requests, such as signed thinking. */
  hostData?: Json;
  /** Set when the host is of a kind that silently cuts a long prompt. */
  mayTruncate?: boolean;
}

/** Receives a reply while it is being written. */
export interface ReplyListener {
  onDelta(channel: Channel, text: string): void;
  /** Gets every piece of output as it came, even what is not shown, such as a tool call. */
  onOutput(piece: string): void;
}

/** Assembles one reply from the JSON that a host sends. */
export interface ReplyReader {
  /** Takes one frame of a stream, or the whole reply of a host that does not stream. */
  read(frame: Json): void;
  /** Whether the host has said why the reply ended. */
  readonly finished: boolean;
  getReply(): RawReply;
}
