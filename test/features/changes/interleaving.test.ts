// Two sessions and a person change the same few files, and the sessions roll back and redo. The
// files are compared with a plain model after every step. Every content is unique, so it shows that
// a restore replaces only that session's own bytes, and that the opposite command gets them back.

import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import { execute, question, repository, write } from "./repository.ts";

const FILES = ["tracked", "untracked", "deep/new"];
const file = fc.constantFrom(...FILES);
const session = fc.nat(1);
const edit = fc.record({ file, how: fc.constantFrom("tool", "command", "remove") });

const step = fc.oneof(
  fc.record({ kind: fc.constant("person"), file, isRemoval: fc.boolean() }),
  // With `pauses`, the turn waits for an answer while the other steps go on.
  {
    weight: 3,
    arbitrary: fc.record({ kind: fc.constant("turn"), session, edit, pauses: fc.boolean() }),
  },
  { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom("rollback", "redo"), session }) },
);

class World {
  counts = { restored: 0, refused: 0 };
  private version = 0;

  constructor(
    private fixtures,
    private folder,
    ids,
  ) {
    this.files = { tracked: "committed\n", untracked: "mine\n" };
    this.sessions = ids.map((id) => ({ id, undoable: [], redoable: [] }));
  }

  async take({ kind, ...fields }) {
    const session = this.sessions[fields.session];
    if (session) await this.finishTurn(session);

    if (kind === "person") this.editByHand(fields);
    else if (kind === "turn") await this.startTurn(session, fields);
    else await this.restore(session, kind);

    const { home } = this.fixtures;
    for (const name of FILES) {
      const path = join(this.folder, name);
      expect(home.has(path) ? home.read(path) : undefined, name).toBe(this.files[name]);
    }
  }

  private editByHand({ file, isRemoval }) {
    const path = join(this.folder, file);
    this.files[file] = isRemoval ? undefined : `person ${this.version++}\n`;

    if (isRemoval) rmSync(path, { force: true });
    else this.fixtures.home.write(path, this.files[file]);
  }

  private async startTurn(session, { edit: { file, how }, pauses }) {
    const { api, model } = this.fixtures;
    const after = how === "remove" ? undefined : `session ${this.version++}\n`;
    const replies = {
      tool: [calls("read", { path: file }), write(file, after)],
      command: [execute(`mkdir -p deep; printf '${after}' > ${file}`)],
      remove: [execute(`rm -f ${file}`)],
    };

    const countRecords = async () => (await api.log(session.id, "turn.changed_files")).length;
    const records = await countRecords();
    model.queue(...replies[how], pauses ? question : "Done.");
    session.asked = (await api.ask(session.id, "Edit")).question;

    // The person takes longer to react than chi does to record what the command did.
    if (pauses && how !== "tool") {
      await expect.poll(countRecords, { timeout: 60_000 }).toBe(records + 2);
    }
    session.undoable.push({ file, before: this.files[file], after });
    this.files[file] = after;
  }

  async finishTurn(session) {
    if (!session.asked) return;

    this.fixtures.model.queue(execute("true"), "Done.");
    await this.fixtures.api.answer(session.id, session.asked, { options: ["Yes"] });
    session.asked = undefined;
  }

  private async restore(session, kind) {
    const isRollback = kind === "rollback";
    const [from, to] = isRollback
      ? [session.undoable, session.redoable]
      : [session.redoable, session.undoable];
    const change = from.at(-1);
    if (!change) return;

    const [found, wanted] = isRollback
      ? [change.after, change.before]
      : [change.before, change.after];
    const isPossible = found === wanted || [found, wanted].includes(this.files[change.file]);
    const outcome = await this.fixtures.api.command(session.id, `/${kind}`);

    expect(outcome.status, outcome.detail ?? outcome.text).toBe(isPossible ? "command" : "failed");
    this.counts[isPossible ? "restored" : "refused"] += 1;
    if (!isPossible) return;

    if (found !== wanted) this.files[change.file] = wanted;
    to.push(from.pop());
  }
}

test("rollbacks and redos among two sessions and a person lose nobody's bytes", async ({
  api,
  home,
  model,
}) => {
  const counts = { restored: 0, refused: 0 };
  const runs = fc.sample(fc.array(step, { minLength: 40, maxLength: 40 }), {
    seed: Number(process.env.CHI_TEST_SEED ?? 9),
    numRuns: 3,
  });

  for (const [index, steps] of runs.entries()) {
    const dir = join(home.root, `run-${index}`);
    mkdirSync(dir);
    repository(
      { dir, env: home.env, write: (name, text) => home.write(join(dir, name), text) },
      { tracked: "committed\n" },
    );
    home.write(join(dir, "untracked"), "mine\n");

    const world = new World({ api, home, model }, dir, [
      await api.create({ dir }),
      await api.create({ dir }),
    ]);
    for (const each of steps) await world.take(each);
    for (const key of Object.keys(counts)) counts[key] += world.counts[key];
  }

  expect(counts.restored).toBeGreaterThan(10);
  expect(counts.refused).toBeGreaterThan(0);
});
