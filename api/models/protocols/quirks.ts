import type { ThinkingLevel } from "../../contract/common.ts";
import type { Message } from "../../contract/messages.ts";

/** How requests to one model differ from the usual, because its host refused the usual. */
export interface Quirks {
  /** For each level, how many of its forms were refused. */
  thinkingRefusals?: Partial<Record<ThinkingLevel, number>>;
  /** Whether it is asked through the Responses API. Unset, the host's address decides. */
  responses?: boolean;
  capField?: "max_tokens" | "max_completion_tokens";
  /** The most output that the model allows. */
  maxCap?: number;
  /** Optional fields that the host does not take. */
  omitted?: readonly string[];
  /** Its template wants user and assistant to take turns. */
  alternate?: boolean;
  noReasoningBack?: boolean;
  /** It wants `reasoning_content` in every assistant message, also in those that had none. */
  reasoningAlways?: boolean;
  noPatterns?: boolean;
  blind?: boolean;
  /** The most images that it takes in one request. */
  maxImages?: number;
  /** Ids of images that it would not take. */
  refusedImages?: ReadonlySet<string>;
  /** What holds for the request in hand alone. A `cap` of 0 sends none. */
  once?: { cap?: number; noThinking?: boolean; unsigned?: boolean; imagesTried?: boolean };
}

/** What a catalog has learned from its hosts' refusals. */
export interface Lessons {
  /** By the host's address and the model's name. */
  quirks: Map<string, Quirks>;
  /** The `host_data` of messages whose signatures a host no longer accepts. */
  staleSignatures: WeakSet<object>;
  /** First messages of the conversations whose user has been told of a cut prompt. */
  warned: WeakSet<Message>;
  /** Ids of the models whose user has been told that they get no tools. */
  toolless: Set<string>;
}

export function newLessons(): Lessons {
  return {
    quirks: new Map(),
    staleSignatures: new WeakSet(),
    warned: new WeakSet(),
    toolless: new Set(),
  };
}
