import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LOG_FORMAT } from "../../api/contract/formats.ts";
import { Refusal } from "../../api/contract/refusal.ts";
import { LogWriter } from "../../api/store/log-writer.ts";
import { logPath, SessionView } from "../../api/store/session-view.ts";
import { scratchFolder } from "../support/folders.ts";

const created = {
  type: "session.created",
  format: LOG_FORMAT,
  session_id: "s",
  dir: "/",
  setup: {},
};
const notice = (text) => ({ type: "notice", code: "test", level: "info", text });

function append(dir, ...batches) {
  const writer = new LogWriter(logPath(dir), { onSynced() {}, onLost() {} });
  writer.catchUp(() => {});
  for (const batch of batches) writer.append(batch);
  writer.close();
  return readFileSync(logPath(dir));
}

const newLog = (...batches) => {
  const dir = scratchFolder({ "events.jsonl": "" });
  return { dir, bytes: append(dir, [created], ...batches) };
};
const open = (dir) => new SessionView("s", dir).refresh();
const textsOf = (view) => [...view.refresh().log.events(1)].map((event) => event.text);

test.for([[["é€😀"]], [["a", "é€😀", "c"]]])(
  "a log cut at any byte of the batch %j opens and can be appended to",
  ([texts]) => {
    const { dir, bytes: before } = newLog([notice("kept")]);
    const whole = append(dir, texts.map(notice));
    for (let size = before.length - 1; size <= whole.length; size++) {
      const cut = whole.subarray(0, size);
      writeFileSync(logPath(dir), cut);
      // A batch is whole once its JSON is.
      const survivors = ["kept", ...(size > whole.lastIndexOf("}") ? texts : [])];
      const follower = open(dir);
      expect(textsOf(follower)).toEqual(survivors);
      expect(readFileSync(logPath(dir)).equals(cut), "reading changes nothing").toBe(true);

      append(dir, [notice("next")], [notice("last")]);
      expect(textsOf(follower)).toEqual([...survivors, "next", "last"]);
      expect(textsOf(open(dir))).toEqual([...survivors, "next", "last"]);
    }
  },
);

test("what a crash left of a batch is kept beside the log", () => {
  const { dir } = newLog();
  appendFileSync(logPath(dir), '{"seq":2,"ty\0\0\0');
  append(dir, [notice("next")]);
  const torn = readdirSync(dir).filter((name) => name.includes(".torn-"));
  expect(torn.map((name) => readFileSync(join(dir, name), "utf8"))).toEqual(['{"seq":2,"ty\0\0\0']);
});

test("a reader that follows a growing log, byte by byte, sees whole batches only", () => {
  const { dir, bytes } = newLog([notice("a"), notice("€")], [notice("c")]);
  const start = bytes.indexOf("\n") + 1;
  writeFileSync(logPath(dir), bytes.subarray(0, start));
  const view = open(dir);
  const seen = new Set();
  for (const byte of bytes.subarray(start)) {
    appendFileSync(logPath(dir), Buffer.of(byte));
    seen.add(textsOf(view).join());
  }
  expect([...seen]).toEqual(["", "a,€", "a,€,c"]);
});

test.for([
  ["is not JSON", (lines) => lines.with(2, lines[2].slice(0, 30)), 3],
  ["is zeros", (lines) => lines.with(2, "\0".repeat(80)), 3],
  ["has another text", (lines) => lines.with(2, lines[2].replace('"b"', '"c"')), 3],
  ["is missing", (lines) => lines.toSpliced(2, 1), 3],
  ["is there twice", (lines) => lines.toSpliced(2, 0, lines[2]), 4],
  [
    "lacks its type's fields",
    (lines) => lines.with(2, lines[2].trim().replace("notice", "message.added")),
    3,
  ],
  ["follows blank ones", (lines) => ["", lines[0], "", lines[1], "x", ...lines.slice(3)], 5],
  [
    "lacks its fields, after blank ones",
    (l) => [l[0], "", l[1].trim().replace("notice", "message.added"), ...l.slice(2)],
    3,
  ],
  [
    "should have created the session",
    (lines) => lines.with(0, lines[0].replace("session.created", "notice")),
    1,
  ],
])("a line that %s is reported with its file and number", ([, harm, line]) => {
  const { dir, bytes } = newLog([notice("a")], [notice("b")], [notice("c")]);
  writeFileSync(logPath(dir), harm(bytes.toString().split("\n")).join("\n"));
  expect(() => open(dir)).toThrow(`${logPath(dir)}, line ${line}, is damaged`);
});

test("a flipped bit is noticed, wherever it would change an event", () => {
  const { dir, bytes } = newLog([notice("é€"), notice("b")], [notice("c")]);
  const events = [...open(dir).log.events(0)];

  // Without its last line feed, the last batch passes for one that a crash has torn.
  for (let bit = 0; bit < (bytes.length - 1) * 8; bit++) {
    const flipped = Buffer.from(bytes);
    flipped[bit >> 3] ^= 1 << (bit & 7);
    writeFileSync(logPath(dir), flipped);

    let read: unknown[];
    try {
      read = [...open(dir).log.events(0)];
    } catch (error) {
      expect(error.message).toMatch(/line \d+, is damaged|Upgrade chi/);
      continue;
    }
    expect(read).toEqual(events);
  }
});

test.for([
  ["with no checksums", (text) => text.replace(/\s+$/gm, "")],
  ["with some checksums", (text) => text.replace(/[ \t]+\n/, "\n")],
  ["with a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["with tabs made spaces", (text) => text.replaceAll("\t", "    ")],
])("a log %s is whole, and can be appended to", ([, change]) => {
  const { dir, bytes } = newLog([notice("a")], [notice("b")]);
  writeFileSync(logPath(dir), change(bytes.toString()));
  append(dir, [notice("c")]);
  expect(textsOf(open(dir))).toEqual(["a", "b", "c"]);
});

test("a view that has met damage reports the same line each time", () => {
  const { dir } = newLog();
  const view = open(dir);
  append(dir, [notice("a"), { type: "message.added" }]);
  for (let look = 0; look < 2; look++)
    expect(() => view.refresh()).toThrow("line 3, is damaged: its fields");
});

test("an event type or a field from a newer version is skipped, and a newer format refused", () => {
  const { dir, bytes } = newLog(
    [{ type: "hologram.shown", depth: 3 }, { type: "constructor" }],
    [{ ...notice("a"), x: 1 }],
  );
  expect(open(dir).state.cursor).toBe(4);
  expect(append(dir, [notice("b")]).subarray(0, bytes.length)).toEqual(bytes);

  const newer = bytes.toString().replace(`"format":${LOG_FORMAT}`, `"format":${LOG_FORMAT + 1}`);
  for (const text of [newer, `{"type":"session.created","format":${LOG_FORMAT + 1}}\nanything\n`]) {
    writeFileSync(logPath(dir), text);
    expect(() => open(dir)).toThrow(expect.objectContaining({ code: "newer_format" }));
  }
});

test("whatever its bytes, a log either gives events numbered from 1 or is refused by line", () => {
  const turn = { turn_id: "t", message: { id: "m", role: "user", text: "é" } };
  const { dir, bytes } = newLog(
    [{ type: "turn.queued", ...turn }, notice("a")],
    [{ type: "message.added", ...turn }],
  );
  const pieces = [
    "\n",
    "\r\n",
    "\0",
    '"',
    "{",
    "}",
    "null",
    "[]",
    "1e999",
    '"more":true,',
    "\ufeff",
    "\u2028",
    "",
  ];
  const inserted = fc.oneof(fc.constantFrom(...pieces), fc.uint8Array({ maxLength: 6 }));
  const edits = fc.array(fc.tuple(fc.nat(bytes.length), fc.nat(12), inserted), {
    minLength: 1,
    maxLength: 3,
  });
  const splice = (b, [at, length, piece]) =>
    Buffer.concat([b.subarray(0, at), Buffer.from(piece), b.subarray(at + length)]);
  const property = fc.property(edits, (each) => {
    writeFileSync(logPath(dir), each.reduce(splice, bytes));
    let view: SessionView;
    try {
      view = open(dir);
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
      expect(error.message).toMatch(/line \d+, is damaged|Upgrade chi/);
      return;
    }
    const { cursor } = view.state;
    append(dir, [notice("next")]);
    const seqs = [...open(dir).log.events(0)].map((event) => event.seq);
    expect(seqs).toEqual(Array.from({ length: cursor + 1 }, (_, index) => index + 1));
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});

test("each event of a long log is found at its place, whatever its characters", () => {
  const letters = ["a", "é", "😀"];
  const texts = Array.from({ length: 600 }, (_, n) => letters[Math.floor(n / 200)].repeat(n));
  texts.push("€".repeat(50_000), "last");
  const { log } = open(newLog(...texts.map((text) => [notice(text)])).dir);

  expect(texts.map((_, n) => log.read(n + 2).text)).toEqual(texts);
});

test("a reader's checksum is that of the whole batches that it has read", () => {
  const long = Array.from({ length: 40 }, (_, n) => notice("é".repeat(100 * n)));
  const { dir, bytes } = newLog([notice("short")], long, long, [notice("last")]);
  const follower = new SessionView("s", dir);

  for (let size = 500; size < bytes.length + 50_000; size += 50_000) {
    writeFileSync(logPath(dir), bytes.subarray(0, size));
    const { position } = follower.refresh().log;
    expect(position.checksum).toBe(crc32(bytes.subarray(0, position.size)));
  }
  expect(follower.log.size).toBe(bytes.length);
});

test("two events on one line are damage, though a comma stands between them", () => {
  const { dir, bytes } = newLog([notice("a")], [notice("b")], [notice("c")]);
  const [first, a, b, c] = bytes.toString().split("\n");
  writeFileSync(logPath(dir), `${first}\n${a.trim()},${b.trim()}\n${c}\n`);

  expect(() => open(dir)).toThrow("line 2, is damaged: it is not an event");
});

test("what the first in line leaves to its next round comes before the news of a sync", async () => {
  const { dir } = newLog();
  const order = [];
  const writer = new LogWriter(logPath(dir), { onSynced: () => order.push("news"), onLost() {} });
  writer.catchUp(() => {});
  writer.append([notice("next")]);

  const others = writer.synced().then(() => order.push("others"));
  await writer.syncedFirst();
  setImmediate(() => order.push("first"));
  await others;

  expect(order).toEqual(["first", "news", "others"]);
  await writer.close();
});
