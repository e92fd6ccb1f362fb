import { join } from "node:path";
import * as z from "zod";
import { parseJson } from "../base/json.ts";
import { readIfPresent, replaceFileAsync } from "./durable.ts";
import { withLock } from "./file-lock.ts";

/** By a project's top folder, the keys of what a person has trusted it with. */
const Grants = z.record(z.string(), z.array(z.string()));

/** What people have trusted projects with. It is kept and guarded with the approvals. */
export class TrustStore {
  private readonly file: string;

  constructor(stateDir: string) {
    this.file = join(stateDir, "guardrails", "trust.json");
  }

  list(project: string): string[] {
    return this.read()[project] ?? [];
  }

  add(project: string, keys: string[]): Promise<void> {
    return this.change((grants) => {
      grants[project] = [...new Set([...(grants[project] ?? []), ...keys])];
    });
  }

  remove(project: string): Promise<void> {
    return this.change((grants) => {
      delete grants[project];
    });
  }

  /** A damaged file trusts nothing. */
  private read(): z.infer<typeof Grants> {
    const text = readIfPresent(this.file);
    return text === undefined ? {} : (Grants.safeParse(parseJson(text)).data ?? {});
  }

  private change(edit: (grants: z.infer<typeof Grants>) => void): Promise<void> {
    return withLock(`${this.file}.lock`, async () => {
      const grants = this.read();
      edit(grants);
      await replaceFileAsync(this.file, `${JSON.stringify(grants, undefined, 2)}\n`);
    });
  }
}
