import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isMapping, mappingOf } from "../../bundles/records.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import { readIfPresent, replaceFile } from "../../store/durable.ts";
import type { Address } from "./server-config.ts";

const FRESH_MS = 24 * 60 * 60 * 1000;

const isSpec = (value: unknown): value is ToolSpec =>
  isMapping(value) &&
  typeof value.name === "string" &&
  typeof value.description === "string" &&
  isMapping(value.parameters);

/** The tools that a server listed when it last ran, shared by sessions, so that a search need not start it. */
export class ToolCache {
  private readonly path: string;

  constructor(stateDir: string, address: Address) {
    const key = createHash("sha256").update(JSON.stringify(address)).digest("hex");
    this.path = join(stateDir, "mcp-tools", `${key}.json`);
  }

  /** Undefined when there is no list from the last day. */
  read(): ToolSpec[] | undefined {
    try {
      const { at, tools } = mappingOf(JSON.parse(readIfPresent(this.path) ?? "{}"));
      const fresh = typeof at === "number" && Math.abs(Date.now() - at) < FRESH_MS;
      return fresh && Array.isArray(tools) && tools.every(isSpec) ? tools : undefined;
    } catch {
      // A damaged cache is as good as none: the server is asked, and the file replaced.
      return undefined;
    }
  }

  write(tools: ToolSpec[]): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    replaceFile(this.path, JSON.stringify({ at: Date.now(), tools }), { sync: false });
  }
}
