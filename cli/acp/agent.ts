// The protocol's methods, for one editor and any number of its sessions.
import {
  type AgentContext,
  type CancelNotification,
  type ClientCapabilities,
  type InitializeRequest,
  type InitializeResponse,
  type ListSessionsRequest,
  type ListSessionsResponse,
  type LoadSessionResponse,
  type McpServer,
  type NewSessionRequest,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  type PromptRequest,
  type PromptResponse,
  RequestError,
  type ResumeSessionRequest,
  type SetSessionConfigOptionRequest,
  type SetSessionConfigOptionResponse,
} from "@agentclientprotocol/sdk";
import type { Chi, Schemas, Session } from "chi-sdk";
import { type Cli, readVersion } from "../cli.ts";
import { isChiError } from "../failure.ts";
import { buildSessionRequest, type NewSessionFlags } from "../turns/new-session.ts";
import { Editor } from "./editor.ts";
import { ERROR_CODES, invalidParams } from "./errors.ts";
import { type FolderPair, Folders } from "./folders.ts";
import { createWithServers, describeMissingServers } from "./mcp-servers.ts";
import { OpenSession } from "./open-session.ts";

export interface AgentFlags extends NewSessionFlags {
  map?: FolderPair[];
  /** False for `--no-editor-mcp`. */
  editorMcp: boolean;
}

/** How the editor comes to have a session. */
interface Opening {
  client: AgentContext;
  cwd: string;
  warnings: string[];
  /** Whether the editor is sent the conversation so far. */
  showsHistory: boolean;
}

export class Agent {
  readonly #folders: Folders;
  /** By the id that the editor uses. */
  readonly #sessions = new Map<string, OpenSession>();
  #capabilities: ClientCapabilities = {};
  #chi: Chi | undefined;

  constructor(
    private readonly cli: Cli,
    private readonly flags: AgentFlags,
  ) {
    this.#folders = new Folders(cli, flags);
  }

  initialize({ clientCapabilities = {} }: InitializeRequest): InitializeResponse {
    this.#capabilities = clientCapabilities;

    return {
      protocolVersion: PROTOCOL_VERSION,
      agentInfo: { name: "chi", version: readVersion() },
      authMethods: [],
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: { image: true, embeddedContext: true },
        mcpCapabilities: { http: true, sse: true },
        sessionCapabilities: { list: {}, resume: {} },
      },
    };
  }

  async create(request: NewSessionRequest, client: AgentContext): Promise<NewSessionResponse> {
    refuseUnsupported(request);
    const { cwd } = request;
    const dir = this.#folders.findSessionFolder(cwd);
    const setup = buildSessionRequest(this.cli, { ...this.flags, dir });

    const chi = await this.#connect();
    const servers = this.#getOfferedServers(request);
    const creating = createWithServers(chi, setup, servers, this.cli.isRemote);
    const { session, warnings } = await creating.catch((error) => {
      if (!this.cli.isRemote || !isChiError(error, "bad_dir")) throw error;

      const advice = "Tell `chi acp` where the editor's folder is there, with --dir or --map.";
      throw invalidParams(`On the remote ${this.cli.remoteName}: ${error.message} ${advice}`);
    });

    const opening = { client, cwd, warnings, showsHistory: false };
    return { sessionId: session.id, ...(await this.#open(session.id, session, opening)) };
  }

  load(request: ResumeSessionRequest, client: AgentContext): Promise<LoadSessionResponse> {
    return this.#reopen(request, client, true);
  }

  resume(request: ResumeSessionRequest, client: AgentContext): Promise<LoadSessionResponse> {
    return this.#reopen(request, client, false);
  }

  /** Lists the sessions that have a conversation, other than delegates and archived ones. */
  async list({ cwd, cursor }: ListSessionsRequest): Promise<ListSessionsResponse> {
    const folders = this.#folders;
    const dir = cwd ? folders.findSessionFolder(cwd) : undefined;
    const isListed = (session: Session): boolean =>
      hasConversation(session) && !session.parent_id && !(cwd && folders.isBelow(session, cwd));

    const chi = await this.#connect();
    let listed: Session[];
    let nextCursor = cursor ?? undefined;

    // An editor may take an empty page for the last.
    do {
      const query = { dir, page_token: nextCursor };
      const page = await chi.call("get", "/v1/sessions", { query });
      listed = page.items.filter(isListed);
      nextCursor = page.next_page_token ?? undefined;
    } while (listed.length === 0 && nextCursor);

    const sessions = listed.map((session) => ({
      sessionId: session.id,
      cwd: cwd || folders.findEditorFolder(session),
      title: session.title ?? session.preview,
      updatedAt: session.updated_at,
    }));
    return { sessions, nextCursor };
  }

  async setOption(request: SetSessionConfigOptionRequest): Promise<SetSessionConfigOptionResponse> {
    return { configOptions: await this.#getOpen(request.sessionId).state.setOption(request) };
  }

  async prompt({ sessionId, prompt }: PromptRequest): Promise<PromptResponse> {
    return { stopReason: await this.#getOpen(sessionId).prompt(prompt) };
  }

  async cancel({ sessionId }: CancelNotification): Promise<void> {
    await this.#sessions.get(sessionId)?.cancel();
  }

  /** Stops following every session. Their turns go on. */
  close(): void {
    for (const session of this.#sessions.values()) session.close(new Error("The editor has gone."));
  }

  /** Connects at first use, so that a failure is the response to a request, which editors show. */
  async #connect(): Promise<Chi> {
    this.#chi ??= await this.cli.connect({ hasPerson: true });
    return this.#chi;
  }

  async #reopen(
    request: ResumeSessionRequest,
    client: AgentContext,
    showsHistory: boolean,
  ): Promise<LoadSessionResponse> {
    refuseUnsupported(request);
    const { sessionId, cwd } = request;

    const chi = await this.#connect();
    const session = await chi.call("get", "/v1/sessions/{id}", { path: { id: sessionId } });

    const warnings = describeMissingServers(session, this.#getOfferedServers(request));
    if (session.problem) warnings.push(session.problem);

    return this.#open(sessionId, session, { client, cwd, warnings, showsHistory });
  }

  async #open(sessionId: string, session: Session, opening: Opening): Promise<LoadSessionResponse> {
    const { cli } = this;
    const { client, cwd, warnings, showsHistory } = opening;
    const paths = this.#folders.forSession(session, cwd);
    const editor = new Editor(client, this.#capabilities, sessionId);

    const chi = await this.#connect();
    const models = await this.#listModels(chi, warnings);
    const open = new OpenSession({ cli, chi, editor, session, paths, models });

    this.#sessions.get(sessionId)?.close(new Error("The editor has opened the session again."));
    this.#sessions.set(sessionId, open);
    await open.readHistory({ show: showsHistory }).catch((error) => {
      open.close(error);
      throw error;
    });

    // An editor drops updates and requests for a session until it has had the response.
    setImmediate(() => open.follow(warnings));
    return { configOptions: open.state.presentOptions(session) };
  }

  /** A session opens even if the models cannot be listed, as when the config has a mistake. */
  async #listModels(chi: Chi, warnings: string[]): Promise<Array<Schemas["Model"]>> {
    try {
      return (await chi.call("get", "/v1/models")).items;
    } catch (error) {
      warnings.push(`The models cannot be listed. ${this.cli.explain(error).message}`);
      return [];
    }
  }

  #getOfferedServers({ mcpServers = [] }: { mcpServers?: McpServer[] }): McpServer[] {
    return this.flags.editorMcp ? mcpServers : [];
  }

  #getOpen(sessionId: string): OpenSession {
    const session = this.#sessions.get(sessionId);
    if (session) return session;

    const detail = `The session ${sessionId} is not open in this editor. Load it first.`;
    throw new RequestError(ERROR_CODES.notFound, detail, { code: "not_found" });
  }
}

/** Editors create a session whenever their panel opens, and many get no message. */
function hasConversation({ preview, last_turn, turn_id }: Session): boolean {
  return Boolean(preview || last_turn || turn_id);
}

/** Refuses what chi does not advertise, rather than ignore it. */
function refuseUnsupported(request: NewSessionRequest | ResumeSessionRequest): void {
  if (request.additionalDirectories?.length) {
    throw invalidParams("A session has one folder, so chi takes no additionalDirectories.");
  }
  if (request.systemPrompt) throw invalidParams("chi takes no systemPrompt from an editor.");
}
