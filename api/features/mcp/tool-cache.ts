import { join } from "node:path";
import { sha256Hex } from "../../base/hash.ts";
import { isObject, objectOf, textOf } from "../../base/json.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import { readIfPresent, replaceFile } from "../../store/durable.ts";
import { readSignIn } from "../../store/mcp-sign-ins.ts";
import type { ServerConfig } from "./server-config.ts";

const MAX_AGE_MS = 24 * 60 * 60 * 1000;

/** What a server offers. */
export interface Listing {
  tools: ToolSpec[];
  /** How the server says that its tools are to be used. It may be empty. */
  instructions: string;
  /** The names of the tools that chi cannot use. The cache does not keep them. */
  skipped?: string[];
}

function isToolSpec(value: unknown): value is ToolSpec {
  if (!isObject(value)) return false;

  const { name, description, parameters } = value;
  return typeof name === "string" && typeof description === "string" && isObject(parameters);
}

/**
 * The tools that a server listed when it last ran. Sessions share the file, so that a search need
 * not start the server.
 */
export class ToolCache {
  constructor(
    private readonly stateDir: string,
    private readonly server: ServerConfig,
  ) {}

  /** What a server lists may depend on who asks, so each kind of caller has a file of its own. */
  private get path(): string {
    const { address, reach, signIn } = this.server;
    const grant = signIn && readSignIn(this.stateDir, signIn.url).grant;
    const identity = { address, reach, signedInAt: grant?.signed_in_at };

    const key = sha256Hex(JSON.stringify(identity));
    return join(this.stateDir, "mcp-tools", `${key}.json`);
  }

  /** Undefined when there is no list from the last day. */
  read(): Listing | undefined {
    try {
      const { at, tools, instructions } = objectOf(JSON.parse(readIfPresent(this.path) ?? "{}"));
      const isFresh = typeof at === "number" && Math.abs(Date.now() - at) < MAX_AGE_MS;
      const isValid = Array.isArray(tools) && tools.every(isToolSpec);
      return isFresh && isValid ? { tools, instructions: textOf(instructions) } : undefined;
    } catch {
      // A damaged cache is as good as none: the server is asked, and the file replaced.
      return undefined;
    }
  }

  write({ tools, instructions }: Listing): void {
    replaceFile(this.path, JSON.stringify({ at: Date.now(), tools, instructions }), {
      sync: false,
    });
  }
}
