// The words that a session's settings take, for flags, pickers and completion alike.
import type { CreateSessionRequest } from "chi-sdk";

type Choices<Field extends keyof CreateSessionRequest> = ReadonlyArray<
  NonNullable<CreateSessionRequest[Field]>
>;

export const THINKING_LEVELS: Choices<"thinking"> = ["default", "off", "low", "medium", "high"];
export const CONTEXT_STRATEGIES: Choices<"llm_context"> = ["none", "stale", "forget"];
export const CONTEXT_APPLY_TIMES: Choices<"llm_context_apply"> = [
  "payoff",
  "next_request",
  "turn_end",
];
export const PARENT_ANSWER_LEVELS: Choices<"parent_answers"> = ["hard", "standard", "soft"];
export const ON_ASK_MODES: Choices<"on_ask"> = ["wait", "deny"];
export const SANDBOX_MODES: Choices<"sandbox"> = ["off", "workspace", "read_only"];
