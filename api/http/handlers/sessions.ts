import { existsSync, realpathSync } from "node:fs";
import { normalize } from "node:path";
import * as routes from "../../contract/routes/sessions.ts";
import type { Session } from "../../contract/sessions.ts";
import { BUILT_IN_COMMANDS } from "../../contract/slash-commands.ts";
import { currentSession, showSession } from "../../service/present.ts";
import { describeStats } from "../../session/describe.ts";
import { ownerOf } from "../../store/owner.ts";
import { positionOf } from "../../store/session-index.ts";
import { isWithin } from "../../workspace/folder.ts";
import { type Call, handle } from "../handler.ts";
import { badPageToken, pageOfList } from "../paging.ts";

function filterOf({ api, query }: Call<typeof routes.listSessions>): (session: Session) => boolean {
  const { archived, live, parent_id, status, q = "" } = query;
  const dir = query.dir && (existsSync(query.dir) ? realpathSync(query.dir) : normalize(query.dir));
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const text = (s: Session): string =>
    [s.id, s.title, s.preview, s.dir, s.recap].join(" ").toLowerCase();
  return (session) =>
    session.archived === archived &&
    (!status || session.status === status) &&
    (!dir || isWithin(session.dir, dir)) &&
    (!parent_id || session.parent_id?.startsWith(parent_id.toLowerCase()) === true) &&
    words.every((word) => text(session).includes(word)) &&
    (live === undefined || live === (ownerOf(api.hub.store.dirOf(session.id)) !== undefined));
}

export const listSessions = handle(routes.listSessions, async (call) => {
  const { limit, page_token } = call.query;
  const from = page_token ? Buffer.from(page_token, "base64url").toString() : undefined;
  if (from !== undefined && !/^\S+ [0-9a-f-]{36}$/.test(from)) throw badPageToken();
  const { index } = call.api.hub;
  await index.refresh();
  const matches = filterOf(call);
  const items: Session[] = [];
  let last = "";
  for (const summary of index.newestFirst(from)) {
    if (!matches(summary.session)) continue;
    if (items.length === limit)
      return { items, next_page_token: Buffer.from(last).toString("base64url") };
    items.push(showSession(call, summary.session));
    last = positionOf(summary);
  }
  return { items, next_page_token: null };
});

export const getSession = handle(routes.getSession, (call) => currentSession(call, call.params.id));

export const updateSession = handle(routes.updateSession, async (call) => {
  const { api, params, body, by } = call;
  const target = body.model === undefined ? undefined : await api.models.resolve(body.model);
  const setup = { ...body, ...(target && { model: target.id, model_alias: target.alias ?? "" }) };
  await api.hub.order(params.id, { type: "update", setup, by });
  return currentSession(call, params.id);
});

export const getSessionStats = handle(routes.getSessionStats, ({ api, params }) =>
  describeStats(api.hub.store.view(params.id).state),
);

export const listCommands = handle(routes.listCommands, ({ api, params, query }) =>
  pageOfList(
    [...BUILT_IN_COMMANDS, ...(api.hub.store.view(params.id).state.setup.plugin_commands ?? [])],
    query,
  ),
);

export const listBuiltInCommands = handle(routes.listBuiltInCommands, ({ query }) =>
  pageOfList(BUILT_IN_COMMANDS, query),
);
