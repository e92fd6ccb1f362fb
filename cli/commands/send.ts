import { type Chi, ChiError } from "chi-sdk";
import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { examples, formatOption, paragraphs, repeated, wholeNumber } from "../declare.ts";
import { type Draft, deliver, deliverToNew, readImage, type Sent } from "../delivery.ts";
import { eachSession } from "../each-session.ts";
import { EXIT, Failure, usageError } from "../failure.ts";
import { LIMITS, messageOf } from "../local.ts";
import { type NewSessionFlags, newSessionOptions, newSessionRequest } from "../new-session.ts";
import { waitCommand } from "../outcome.ts";
import { type MessageFlags, readMessage } from "../stdin.ts";
import { readTextFile } from "../user-file.ts";
import { quietOption, timeoutOption, type WaitFlags, waitAndReport } from "../waiting.ts";

interface Flags extends MessageFlags, NewSessionFlags, WaitFlags {
  new?: boolean;
  image?: string[];
  queue?: boolean;
  cut?: boolean;
  literal?: boolean;
  outputSchema?: string;
  wait?: boolean;
  turn?: string;
  cursor?: number;
}

const NEED_A_MESSAGE = [
  "message",
  "stdin",
  "new",
  "image",
  "queue",
  "cut",
  "literal",
  "outputSchema",
] as const;

const MISTAKES: ReadonlyArray<[(ids: string[], flags: Flags) => unknown, string]> = [
  [
    (ids, f) => f.new && ids.length > 0,
    "--new starts a session, so it takes no session id. Is a message missing its -m?",
  ],
  [(ids, f) => !f.new && ids.length === 0, "Name a session, or start one with --new."],
  [
    (ids, f) => f.wait && new Set(ids).size > 1,
    "--wait takes one session. Is a message missing its -m or its quotes?",
  ],
  [(_, f) => !f.wait && f.timeout !== undefined, "--timeout needs --wait."],
  [(_, f) => !f.wait && f.turn !== undefined, "--turn needs --wait."],
  [(_, f) => !f.wait && f.cursor !== undefined, "--cursor needs --wait."],
  [
    (_, f) => (f.image?.length ?? 0) > LIMITS.images_per_turn,
    `A message takes at most ${LIMITS.images_per_turn} images.`,
  ],
];

function readSchema(path: string): Record<string, unknown> {
  const text = readTextFile(path, "the output schema");
  try {
    const schema: unknown = JSON.parse(text);
    if (schema instanceof Object && !Array.isArray(schema)) return { ...schema };
  } catch (error) {
    throw new Failure(`The output schema, ${path}, is not JSON: ${messageOf(error)}`);
  }
  throw new Failure(
    `The output schema, ${path}, must be a JSON object, such as {"type": "string"}.`,
  );
}

/** What to send, or undefined when the command only waits. */
async function draftOf(cli: Cli, flags: Flags): Promise<Draft | undefined> {
  if (flags.turn !== undefined || flags.cursor !== undefined) return undefined;
  const images = (flags.image ?? []).map(readImage);
  const output_schema =
    flags.outputSchema === undefined ? undefined : readSchema(flags.outputSchema);
  const optional = flags.wait && NEED_A_MESSAGE.every((name) => flags[name] === undefined);
  const message = await readMessage(cli, flags, { limit: LIMITS.prompt_bytes, optional });
  if (!message && optional) return undefined;
  if (!message) throw usageError("There is no message. Give -m TEXT, or pipe it in.");
  const delivery = flags.queue ? "queue" : flags.cut ? "cut" : undefined;
  const commands = !message.piped && !flags.literal && images.length === 0;
  const unless_busy = flags.wait && !delivery;
  return { images, turn: { prompt: message.text, commands, output_schema, delivery, unless_busy } };
}

function reportSent(cli: Cli, { session_id, turn_id, delivery }: Sent): void {
  if (cli.json) cli.out.json({ session_id, turn_id, delivery });
  else cli.out.table([[session_id, delivery, turn_id]]);
}

async function onlyWait(cli: Cli, chi: Chi, id: string, flags: Flags): Promise<void> {
  const body = { turn_id: flags.turn };
  const point = await chi.call("post", "/v1/sessions/{id}/wait/prepare", { path: { id }, body });
  if (!point.known_turn) {
    const detail = `The session ${point.session_id} has no turn "${flags.turn}". Leave out --turn to wait for its next.`;
    throw new Failure(detail, EXIT.failed, { code: "not_found" });
  }
  const { cursor } = flags;
  if (cursor !== undefined)
    return waitAndReport(
      cli,
      chi,
      { sessionId: point.session_id, turnId: undefined, cursor },
      flags,
    );
  if (!point.running && !point.turn_id) {
    const { last_turn } = await chi.call("get", "/v1/sessions/{id}", { path: { id } });
    const last = last_turn
      ? ` For the last one's outcome: ${waitCommand(cli, point.session_id, last_turn.id)}`
      : "";
    cli.warn(`No turn is running. Waiting for the next one.${last}`);
  }
  await waitAndReport(
    cli,
    chi,
    { sessionId: point.session_id, turnId: point.turn_id, cursor: point.cursor },
    flags,
  );
}

async function sendAndWait(
  cli: Cli,
  chi: Chi,
  id: string,
  draft: Draft,
  flags: Flags,
): Promise<void> {
  const sent = await deliver(cli, chi, id, draft).catch((error) => {
    if (!(error instanceof ChiError && error.code === "busy")) throw error;
    const { reason, turn_id } = error.problem ?? {};
    const [state, way] =
      reason === "turn_running"
        ? ["a turn is running", "Add --queue or --cut, or wait for it with"]
        : ["it waits for an answer", "Add --queue, or see the question with"];
    const detail = `The session is busy: ${state}. Nothing was sent. ${way}: ${waitCommand(cli, id, turn_id)}`;
    throw new Failure(detail, EXIT.failed, { code: "busy", reason, turn_id });
  });
  await waitAndReport(cli, chi, { sessionId: sent.session_id, turnId: sent.turn_id }, flags);
}

async function run(cli: Cli, ids: string[], flags: Flags): Promise<void> {
  const mistake = MISTAKES.find(([applies]) => applies(ids, flags));
  if (mistake) throw usageError(mistake[1]);
  const setup = flags.new ? newSessionRequest(cli, flags) : undefined;
  const chi = await cli.connect({ sends: flags.message !== undefined || flags.new || !flags.wait });
  const draft = await draftOf(cli, flags);
  const [id = ""] = ids;
  if (!draft) return onlyWait(cli, chi, id, flags);
  if (setup) {
    const sent = await deliverToNew(cli, chi, setup, draft);
    if (!flags.wait) return cli.json ? reportSent(cli, sent) : cli.out.line(sent.session_id);
    cli.err.line(sent.session_id);
    return waitAndReport(cli, chi, { sessionId: sent.session_id, turnId: sent.turn_id }, flags);
  }
  if (flags.wait) return sendAndWait(cli, chi, id, draft, flags);
  if (ids.length === 1) return reportSent(cli, await deliver(cli, chi, id, draft));
  await eachSession(cli, chi, ids, async (each) =>
    reportSent(cli, await deliver(cli, chi, each, draft)),
  );
}

export function send(cli: Cli): Command {
  const forNew = newSessionOptions();
  const command = new Command("send")
    .description("send a message to sessions, or start one")
    .argument("[id...]", "sessions, each by its id or a unique prefix")
    .option("-m, --message <text>", "the message; what is piped in is quoted above it", paragraphs)
    .option("--stdin", "wait for stdin however slow it is")
    .option("--literal", "send -m as text even if it looks like /command or !command")
    .option("--image <file>", "attach an image; repeatable", repeated)
    .option("--output-schema <file>", "a JSON Schema that the answer must be valid against")
    .addOption(
      new Option("--queue", "run as a turn of its own after the running one").conflicts([
        "cut",
        "new",
      ]),
    )
    .addOption(
      new Option("--cut", "stop the current generation, then join the turn").conflicts("new"),
    )
    .option("--wait", "print the answer; with no message, only wait")
    .addOption(
      new Option("--turn <turn>", "wait for this turn, however old").conflicts([...NEED_A_MESSAGE]),
    )
    .addOption(
      new Option("--cursor <seq>", "wait for the first turn to end after this event")
        .argParser(wholeNumber(0))
        .conflicts([...NEED_A_MESSAGE, "turn"]),
    )
    .addOption(timeoutOption())
    .addOption(quietOption())
    .addOption(formatOption())
    .option("--new", "start a session and print its id")
    .addHelpText(
      "after",
      examples(
        'chi send --new -m "Run the tests and fix what fails" --wait',
        'git diff | chi send 3f6c -m "Review this" --wait',
        'chi --remote box send --new --dir /srv/app --image shot.png -m "Why is this blank?"',
        "chi send 3f6c --wait --timeout 60 --format json",
      ),
    )
    .addHelpText(
      "after",
      "\nExit: 0 answered, 1 failed, 2 usage, 3 a question waits, 4 still running, 130 Ctrl-C.",
    )
    .action((ids: string[], flags: Flags) => {
      const stray = forNew.find((option) => option.attributeName() in flags);
      if (stray && !flags.new)
        throw usageError(`${stray.long} describes a new session, so it needs --new.`);
      return run(cli, ids, flags);
    });
  for (const option of forNew) command.addOption(option);
  return command;
}
