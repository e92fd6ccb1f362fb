import type { CreateSessionRequest, Session } from "chi-sdk";
import {
  CONTEXT_APPLY_TIMES,
  CONTEXT_STRATEGIES,
  ON_ASK_MODES,
  PARENT_ANSWER_LEVELS,
  SANDBOX_MODES,
  THINKING_LEVELS,
} from "../turns/setting-choices.ts";

/**
 * Returns what `/new` creates: a session in the same folder, with the same model, tools and limits.
 * What belongs to the old one's task, such as its title and its check, is left out.
 * @param created What this terminal created the old session with, if it did. Only that has the
 * session's MCP servers, whose secrets no route gives back.
 */
export function describeNextSession(
  session: Session,
  created: CreateSessionRequest = {},
): CreateSessionRequest {
  return {
    dir: session.dir,
    model: session.model ?? undefined,
    thinking: findAmong(THINKING_LEVELS, session.thinking),
    toolkit: session.toolkit,
    tools: session.tools,
    no_tools: session.no_tools,
    instructions: session.instructions,
    settings: session.settings,
    memories: session.memories,
    muted_memories: session.muted_memories,
    llm_context: findAmong(CONTEXT_STRATEGIES, session.llm_context),
    llm_context_apply: findAmong(CONTEXT_APPLY_TIMES, session.llm_context_apply),
    llm_context_budget_tokens: session.llm_context_budget_tokens,
    parent_answers: findAmong(PARENT_ANSWER_LEVELS, session.parent_answers),
    on_ask: findAmong(ON_ASK_MODES, session.on_ask),
    wait_out: session.wait_out,
    budget: session.budget,
    sandbox: findAmong(SANDBOX_MODES, session.sandbox),
    sandbox_hosts: session.sandbox_hosts,
    client_tools: created.client_tools,
    mcp_servers: created.mcp_servers,
  };
}

/** A session's fields are open strings, and a request's are closed. */
function findAmong<const T extends string>(
  known: readonly T[],
  value: string | undefined,
): T | undefined {
  const found = known.find((each) => each === value);
  if (value === undefined || found) return found;

  throw new Error(`This session has a setting, "${value}", that only a newer chi can pass on.`);
}
