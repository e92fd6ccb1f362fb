import type { CreateSessionRequest, Session } from "chi-sdk";
import { THINKING_LEVELS } from "../turns/new-session.ts";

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
    llm_context: findAmong(["none", "stale", "forget"], session.llm_context),
    llm_context_apply: findAmong(["payoff", "next_request", "turn_end"], session.llm_context_apply),
    llm_context_budget_tokens: session.llm_context_budget_tokens,
    parent_answers: findAmong(["hard", "standard", "soft"], session.parent_answers),
    on_ask: findAmong(["wait", "deny"], session.on_ask),
    wait_out: session.wait_out,
    budget: session.budget,
    sandbox: findAmong(["off", "workspace", "read_only"], session.sandbox),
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
