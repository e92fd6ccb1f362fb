import type { ModelSettings } from "../config/model-schema.ts";
import type { ThinkingLevel } from "../contract/common.ts";
import type { Image, Message, ToolSpec } from "../contract/messages.ts";
import type { Host, Model } from "../contract/models.ts";
import type { ModelError } from "./errors.ts";

/** A model on a particular host, with the settings that apply to it. */
export interface ModelTarget {
  /** `host:model`. Resolving it again with `alias`, in any process, gives the same target. */
  id: string;
  host: string;
  name: string;
  /** The alias that was typed, if one was. */
  alias?: string;
  /** The host's settings, with the model's own laid over them. */
  settings: ModelSettings;
  /** A sentence for the user when chi chose this model by itself. */
  chosen?: string;
}

/** What a model can take. A field is undefined when neither the config nor the host tells. */
export interface ModelFacts {
  vision?: boolean;
  /** The context window, in tokens. */
  window?: number;
  /** The most images in one request, where the host has named a limit. */
  maxImages?: number;
}

/** What to ask a model, whatever API its host speaks. */
export interface ChatRequest {
  system: string;
  tools: readonly ToolSpec[];
  /** Each tool call is followed by its result, in call order. Roles need not alternate. */
  messages: readonly Message[];
  /** The session's own level, which wins over the config's. */
  thinking?: ThinkingLevel;
  /** The history was rewritten before this index, which voids the signed thinking up to there. */
  rewrittenBefore?: number;
  maxTokens?: number;
  /** Used unless the config's `sampling` sets one. */
  temperature?: number;
  readImage(image: Image): Buffer;
}

/** The two kinds of output that are shown while they arrive. */
export type Channel = "text" | "reasoning";

/** How a caller cancels a reply, and follows it while it is written. */
export interface GenerateOptions {
  signal: AbortSignal;
  /** The request is prepared meanwhile, and sent only once this has resolved. */
  sendAfter?: Promise<void>;
  onDelta?(channel: Channel, text: string): void;
  /** A failed attempt's deltas are void: the message starts again. */
  onReset?(): void;
  /** Something that the user should see, such as a retry, a loading model or a fallback. */
  onNotice?(code: string, text: string): void;
  /** The conversation had to be sent in another form, so the prompt cache starts over. */
  onReshaped?(): void;
  /** Whether the caller would wait out this failure itself. A long wait is then left to it. */
  willWaitOut?(error: ModelError): boolean;
}

/** A finished assistant message, and why it ended. */
export interface Reply {
  message: Omit<Message, "id" | "role">;
  /** `length`: the output limit or the window cut it off. `refusal`: the provider declined. */
  finish: "stop" | "length" | "refusal";
}

/** The way to every model host, whether the config names it or discovery finds it. */
export interface ModelCatalog {
  /**
   * Finds the model that a name means, or the default model when there is no name. `alias` is the
   * one by which a saved id was chosen. Uses the network only when the config cannot tell, and
   * throws the refusal `no_model`.
   */
  resolve(name?: string, alias?: string): Promise<ModelTarget>;
  /** Answers from the config, or else from a quick, cached probe. Never throws. */
  facts(target: ModelTarget): Promise<ModelFacts>;
  /** Asks every host what it serves now. */
  list(): Promise<{ hosts: Host[]; models: Model[] }>;
  /** Gets one reply, with retries and fallbacks. Throws a ModelError, or the signal's reason. */
  generate(target: ModelTarget, request: ChatRequest, options: GenerateOptions): Promise<Reply>;
  close(): Promise<void>;
}
