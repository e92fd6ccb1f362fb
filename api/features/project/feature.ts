import type { ProjectTrust } from "../../contract/project.ts";
import type { CommandCall, Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import { turnNote } from "../../session/turn-events.ts";
import { ProblemNotices } from "../extensions/problem-notices.ts";
import { loadMcpFile, type McpFile } from "./mcp-file.ts";
import { SetupReader } from "./setup-reader.ts";

const CARD_ID = "chi:trust";

/** Hands a project's .mcp.json to the MCP feature while it is trusted, and else mentions it. */
export function projectTrust(session: LiveSession): Feature {
  const notices = new ProblemNotices(session, "project_mcp");
  let file: McpFile | undefined;
  let isCardShown = false;

  async function read(): Promise<SetupReader> {
    const reader = new SetupReader(session);
    // Nobody who uses a confined token can trust anything.
    file = reader.usesHome ? await loadMcpFile(reader) : undefined;
    return reader;
  }

  async function beforeTurn(run: TurnRun): Promise<void> {
    const { items } = await read();
    if (file && !file.isTrusted) return offer(file);

    if (file) {
      if (isCardShown) removeCard(session);
      return tellModel(run, file);
    }

    for (const { path, status, detail } of items) {
      if (status === "passed_over") notices.warn(`${path} is not used: ${detail}.`);
    }
  }

  function offer({ path, version }: McpFile): void {
    const name = session.workspace.formatPath(path);
    notices.warn(
      `The MCP servers in ${name} (version ${version}) are not started until a person trusts ` +
        "them. Use /trust or `chi trust`.",
    );
    if (isCardShown) return;

    const actions = [{ label: "Look at it", command: "/trust" }];
    showCard(session, "This project has MCP servers", "They are not trusted yet.", actions);
  }

  async function runTrust({ args, by }: CommandCall): Promise<string> {
    const { inspectProject, trustProject } = await import("./inspect.ts");

    if (args) {
      await trustProject(session, by, args);
      removeCard(session);
      return "The project is trusted as it is now. This holds from the next turn.";
    }

    const { trust } = await inspectProject(session);
    if (!trust.trusted) {
      const actions = [{ label: "Trust it", command: `/trust ${trust.digest}` }];
      showCard(session, "Trust this project?", "Its servers would run with your rights.", actions);
    }
    return formatTrust(trust);
  }

  return {
    fold(event) {
      notices.fold(event);
      if (event.type === "card" && event.card.id === CARD_ID) isCardShown = event.card.title !== "";
    },
    async opened() {
      await read();
    },
    beforeTurn,
    mcpServers: () => (file?.isTrusted ? { file: file.path, servers: file.servers } : undefined),
    commands: () => [{ name: "trust", run: runTrust }],
  };
}

/** A card with no title takes the last one away. */
function removeCard(session: LiveSession): void {
  showCard(session, "", "", []);
}

function showCard(
  session: LiveSession,
  title: string,
  body: string,
  actions: Array<{ label: string; command: string }>,
): void {
  session.commit([{ type: "card", card: { id: CARD_ID, title, body, level: "info", actions } }]);
}

/** A prompt that was made before the trust does not name the servers. */
function tellModel(run: TurnRun, { servers }: McpFile): void {
  const { conversation, workspace } = run.session;
  const { prompt, messages } = conversation;
  if (!prompt || !run.fresh || workspace.sandbox) return;

  const names = Object.keys(servers).filter((name) => !prompt.system.includes(`\n- ${name}`));
  const text = `The user has trusted MCP servers, which find_tools lists: ${names.join(", ")}`;
  const isTold = names.length === 0 || messages.some((message) => message.text.endsWith(text));
  if (!isTold) run.commit([turnNote(run.id, text)]);
}

function formatTrust({ trusted, digest, mcp_servers, outside_files }: ProjectTrust): string {
  const requests = [
    ...mcp_servers.map(({ name, entry }) => `MCP server ${JSON.stringify(name)}: ${entry}`),
    ...outside_files.map((path) => `Outside file ${JSON.stringify(path)}`),
  ];
  if (requests.length === 0) return "Nothing in this project needs trust.";

  const verdict = trusted ? "All of that is trusted." : `To trust all of that: /trust ${digest}`;
  return [...requests, "", verdict].join("\n");
}
