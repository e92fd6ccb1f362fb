import type { ModelSettings } from "../config/model-schema.ts";
import type { ThinkingLevel } from "../contract/common.ts";
import type { Image, Message, ToolSpec } from "../contract/messages.ts";
import type { Host, Model } from "../contract/models.ts";

/** A model name, resolved. */
export interface ModelTarget {
  /** `host:model`. Resolving it again with `alias`, in any process, gives the same target. */
  id: string;
  host: string;
  name: string;
  /** The alias that was typed, if one was. */
  alias?: string;
  /** The host's settings under the model's. */
  settings: ModelSettings;
  /** A sentence for the user when chi chose this model by itself. */
  chosen?: string;
}

export interface ModelFacts {
  /** Undefined when nobody knows. */
  vision?: boolean;
  window?: number;
  /** The most images in one request, where a refusal has told. */
  maxImages?: number;
}

export interface ChatRequest {
  system: string;
  tools: readonly ToolSpec[];
  /** Each tool call is followed by its result, in call order. Roles need not alternate. */
  messages: readonly Message[];
  /** The session's own level, which wins over the config's. */
  thinking?: ThinkingLevel;
  /** Messages before this index lie before a rewrite of the history, so their signed thinking no longer holds. */
  rewrittenBefore?: number;
  maxTokens?: number;
  /** Used unless the config's `sampling` sets one. */
  temperature?: number;
  readImage(image: Image): Buffer;
}

export type Channel = "text" | "reasoning";

export interface GenerateOptions {
  signal: AbortSignal;
  onDelta?(channel: Channel, text: string): void;
  /** A failed attempt's deltas are void: the message starts again. */
  onReset?(): void;
  /** Something that the user should see: a retry and its wait, a model that is loading, a fallback. */
  onNotice?(code: string, text: string): void;
  /** The host took the conversation only in another form than it was first sent in. */
  onReshaped?(): void;
}

export interface Reply {
  message: Omit<Message, "id" | "role">;
  /** `length` means that the output cap or the window cut it; `refusal` that the provider declined. */
  finish: "stop" | "length" | "refusal";
}

/** Every host that a config names or that discovery finds. */
export interface ModelCatalog {
  /**
   * With no name, the default. `alias` is the one by which a saved id was chosen. Throws the refusal `no_model`.
   * Uses the network only when the config cannot tell.
   */
  resolve(name?: string, alias?: string): Promise<ModelTarget>;
  /** From the config, else a quick cached probe. Never throws. */
  facts(target: ModelTarget): Promise<ModelFacts>;
  /** Probes the hosts. */
  list(): Promise<{ hosts: Host[]; models: Model[] }>;
  /** One reply, after any retries and fallbacks. Throws a ModelError, or the signal's reason. */
  generate(target: ModelTarget, request: ChatRequest, options: GenerateOptions): Promise<Reply>;
  close(): Promise<void>;
}
