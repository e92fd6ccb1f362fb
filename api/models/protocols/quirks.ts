import type { ThinkingLevel } from "../../contract/common.ts";

/** How requests to one model differ from the usual, because its host refused the usual. */
export interface HostQuirks {
  /** For each thinking level, how many ways of asking for it were refused. */
  thinkingRefusals?: Partial<Record<ThinkingLevel, number>>;
  /** Whether to use the Responses API. When this is unset, the host's address decides. */
  responsesApi?: boolean;
  /** The name under which the host takes the output limit. */
  maxTokensField?: "max_tokens" | "max_completion_tokens";
  /** The highest output limit that the model allows. */
  maxTokens?: number;
  /** Optional fields that the host does not take. */
  omittedFields?: readonly string[];
  /** The chat template wants the user and the assistant to take turns. */
  alternateRoles?: boolean;
  /** The host refuses reasoning in the history. */
  omitReasoning?: boolean;
  /** The host wants `reasoning_content` in every assistant message, even one that had none. */
  requireReasoning?: boolean;
  /** The host wants a signature on each step's calls, even those that another model made. */
  signEveryCall?: boolean;
  /** The host refuses `pattern` in a tool's schema. */
  omitPatterns?: boolean;
  noVision?: boolean;
  /** The most images that the host takes in one request. */
  maxImages?: number;
  refusedImageIds?: ReadonlySet<string>;
  once?: RequestQuirks;
}

/** Changes that hold for the request in hand alone, and are never remembered. */
export interface RequestQuirks {
  /** An output limit that fits the window, or the credit. With 0, no limit is sent. */
  maxTokens?: number;
  omitThinking?: boolean;
  omitSignatures?: boolean;
  /** The newest image has been left out already. */
  newestImageOmitted?: boolean;
}

/** Whether a change rewrites what earlier requests said, which breaks the host's prompt cache. */
export function changesPrefix(change: HostQuirks): boolean {
  return Boolean(
    change.responsesApi ||
      change.alternateRoles ||
      change.omitReasoning ||
      change.requireReasoning ||
      change.signEveryCall ||
      change.omitPatterns ||
      change.once?.omitSignatures,
  );
}
