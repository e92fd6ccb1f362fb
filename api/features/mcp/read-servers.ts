// Gathers a session's servers from the places that can name them.
import { messageOf } from "../../base/errors.ts";
import { limitConfig } from "../../config/session-config.ts";
import type { ConfigSource } from "../../config/source.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { readSessionServers } from "../../store/session-servers.ts";
import { ConfigEntry } from "../extensions/config-entry.ts";
import { getReach } from "./reach.ts";
import { type ParseContext, parseServer, type ServerConfig } from "./server-config.ts";
import { listTrustedFiles } from "./server-names.ts";

type Place = Pick<ParseContext, "dir" | "home" | "env">;

/** The enabled servers. One with a mistake gives a problem and is left out, and the rest work. */
export class ServerList {
  readonly configs = new Map<string, ServerConfig>();
  readonly problems: string[] = [];

  readonly warn = (problem: string): void => {
    this.problems.push(problem);
  };

  /** Adds what `parse` returns, in place of any server of that name. */
  add(name: string, parse: () => ServerConfig | undefined): void {
    this.configs.delete(name);
    const config = this.attempt(parse);
    if (config) this.configs.set(name, config);
  }

  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.warn(messageOf(error));
      return undefined;
    }
  }
}

/** Of servers with one name, the session's own beats the config's, which beats the project's. */
export function readServers(session: LiveSession): ServerList {
  const { config, env, state } = session;
  const place = { dir: state.dir, home: config.paths.home, env };
  const list = new ServerList();

  addProjectServers(list, session, place);
  addConfigServers(list, config, state.setup, place);
  addOwnServers(list, session, place);
  return list;
}

/** Adds the servers of `mcpServers`, and those of the gem's `bundles.mcp`. */
export function addConfigServers(
  list: ServerList,
  source: ConfigSource,
  setup: SessionSetup,
  place: Place,
): void {
  // The session's own servers are added by their own rules.
  const { mcpServers, bundles } = limitConfig(source.latest(), {
    token_limits: setup.token_limits,
  });
  const gem = new ConfigEntry(source, ["bundles", "mcp"], bundles.mcp);
  const entries = new Map(new ConfigEntry(source, ["mcpServers"], mcpServers).asEntries());
  const { warn } = list;

  list.attempt(() => gem.asSection(["servers", "timeout", "startup_timeout"]));
  for (const [name, entry] of list.attempt(() => gem.at("servers").asEntries()) ?? []) {
    if (!entries.has(name)) entries.set(name, entry);
    else warn(`${entry.location} is not used, since mcpServers has the same name.`);
  }

  for (const [name, entry] of entries) {
    const context: ParseContext = { ...place, expands: true, defaults: gem, warn, login: "name" };
    list.add(name, () => parseServer(name, entry, context));
  }
}

function addProjectServers(list: ServerList, session: LiveSession, place: Place): void {
  const { setup } = session.state;
  const reach = getReach(true, setup);
  const { warn } = list;
  const context: ParseContext = { ...place, expands: true, warn, reach, login: "url" };
  const files = listTrustedFiles(session);

  for (const { file, servers } of files) {
    const block = new ConfigEntry({ file, lineOf: () => undefined }, ["mcpServers"], servers);

    for (const [name, entry] of block.asEntries()) {
      list.add(name, () => {
        // The entry could send it the user's variables and sign-ins.
        if (setup.token_limits) {
          throw entry.createError("is not used by a confined token's session.");
        }

        const server = parseServer(name, entry, context);
        // The program is likely the project's own code, which the model can change.
        if (reach && server?.address.kind === "stdio") {
          throw entry.createError(
            "is not started, since its command would run outside the sandbox.",
          );
        }
        return server;
      });
    }
  }
}

function addOwnServers(list: ServerList, { state, sessionDir }: LiveSession, place: Place): void {
  const names = Object.keys(state.setup.mcp_servers ?? {});
  if (names.length === 0) return;

  const stored = readSessionServers(sessionDir);
  const approved = stored?.approved ?? false;
  const reach = getReach(approved, state.setup);
  const login = approved ? "url" : undefined;
  const context: ParseContext = { ...place, expands: false, reach, login };

  for (const name of names) {
    const entry = new ConfigEntry(undefined, ["mcp_servers", name], stored?.entries[name]);
    list.add(name, () => {
      if (!entry.isSet) {
        throw entry.createError("is lost: the session's mcp-servers.json lacks it.");
      }
      return parseServer(name, entry, context);
    });
  }
}
