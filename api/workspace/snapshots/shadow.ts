import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type GitCall, type GitEnv, type GitOutput, runGit } from "../git.ts";
import type { Snapshot } from "./snapshot.ts";

export const records = (items: Iterable<string>, end = "\0"): Buffer =>
  Buffer.from([...items].map((item) => item + end).join(""), "latin1");

export const fields = ({ bytes }: GitOutput, end = "\0"): string[] =>
  bytes.toString("latin1").split(end).slice(0, -1);

interface ShadowCall extends Pick<GitCall, "input" | "maxBytes"> {
  /** Lets git read the user's objects. Never set while writing: git would update the times of those it finds there. */
  borrow?: boolean;
  /** Set for commands that look at files. */
  workTree?: boolean;
  index?: string;
}

/** chi's private repository over a user's work tree. It reads none of their settings, so it stores exact bytes. */
export class Shadow {
  constructor(
    readonly at: Pick<Snapshot, "root" | "store" | "objects">,
    private readonly env: GitEnv,
  ) {}

  create(objectFormat: string): void {
    const { store } = this.at;
    for (const folder of ["objects/pack", "refs", "info"])
      mkdirSync(join(store, folder), { recursive: true });
    writeFileSync(join(store, "HEAD"), "ref: refs/heads/main\n");
    writeFileSync(
      join(store, "info/attributes"),
      "* -text -filter -ident !eol !working-tree-encoding !diff\n",
    );
    const core =
      "repositoryformatversion = 1\nquotepath = false\nsplitIndex = false\nprotectNTFS = false";
    writeFileSync(
      join(store, "config"),
      `[core]\n${core}\n[extensions]\nobjectformat = ${objectFormat}\n`,
    );
  }

  run(
    args: string[],
    { borrow, workTree, index = "index", ...call }: ShadowCall = {},
  ): Promise<GitOutput> {
    const { root, store, objects } = this.at;
    const cwd = workTree ? root : store;
    const env = {
      PATH: this.env.PATH,
      LC_ALL: "C",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_DIR: store,
      GIT_WORK_TREE: cwd,
      GIT_INDEX_FILE: join(store, index),
      // Quoted, or a colon in the path would end it.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: borrow
        ? `"${objects.replace(/["\\]/g, "\\$&")}"`
        : undefined,
    };
    return runGit(args, { cwd, env, ...call });
  }

  /** The object id that a command prints. */
  async id(args: string[], call?: ShadowCall): Promise<string> {
    return (await this.run(args, call)).bytes.toString().trim();
  }

  /** The size of each of these objects that exists. */
  async sizes(ids: string[], borrow: boolean): Promise<Map<string, number>> {
    if (ids.length === 0) return new Map();
    const args = ["cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)"];
    const lines = fields(await this.run(args, { borrow, input: records(ids, "\n") }), "\n");
    const found = lines.filter((line) => !line.endsWith(" missing")).map((line) => line.split(" "));
    return new Map(found.map(([id = "", size]) => [id, Number(size)]));
  }
}
