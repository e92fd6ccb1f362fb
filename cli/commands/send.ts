import type { Chi, ChiError, CreateSessionRequest, SendTurnRequest } from "chi-sdk";
import { Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { EXIT, Failure, isChiError, usageError } from "../failure.ts";
import { type MessageFlags, readMessage } from "../io/stdin.ts";
import { checkUpload } from "../io/streamed-file.ts";
import { readJsonFile } from "../io/user-file.ts";
import { isObject, LIMITS } from "../local.ts";
import {
  collectParagraphs,
  collectValues,
  examples,
  findGivenOption,
  formatOption,
  integerParser,
} from "../options.ts";
import {
  type OutgoingMessage,
  readImage,
  type SentTurn,
  sendMessage,
  sendToNewSession,
} from "../turns/delivery.ts";
import { buildLimits, isLimitOption, LIMIT_FLAGS } from "../turns/limits.ts";
import {
  buildSessionRequest,
  type NewSessionFlags,
  newSessionOptions,
} from "../turns/new-session.ts";
import { formatWaitCommand } from "../turns/outcome.ts";
import {
  cancelOnExitOption,
  quietOption,
  timeoutOption,
  type WaitFlags,
  waitAndReport,
} from "../turns/wait.ts";
import { forEachSession } from "./each-session.ts";

interface SendFlags extends MessageFlags, NewSessionFlags, WaitFlags {
  new?: boolean;
  image?: string[];
  file?: string[];
  queue?: boolean;
  cut?: boolean;
  literal?: boolean;
  outputSchema?: string;
  wait?: boolean;
  turn?: string;
  cursor?: number;
}

/** The flags that mean that a message is sent. With none of them, `--wait` may only wait. */
const SENDING_FLAGS: Array<keyof SendFlags> = [
  "message",
  "stdin",
  "new",
  "image",
  "file",
  "queue",
  "cut",
  "literal",
  "outputSchema",
  ...LIMIT_FLAGS,
];

/** The flags that need `--wait`. */
const WAITING_FLAGS = ["timeout", "turn", "cursor"] as const;

/** `chi send`: sends a message to sessions or to a new one, waits for a turn, or does both. */
export function sendCommand(cli: Cli): Command {
  const queue = new Option("--queue", "run as a turn of its own after the running one");
  const cut = new Option("--cut", "stop the current generation, then join the turn");
  const turn = new Option("--turn <turn>", "wait for this turn, however old");
  const cursor = new Option("--cursor <seq>", "wait for the first turn to end after this event");

  const command = new Command("send")
    .description("send a message to sessions, or start one")
    .argument("[id...]", "sessions, each by its id or a unique prefix")
    .option(
      "-m, --message <text>",
      "the message; what is piped in is quoted above it",
      collectParagraphs,
    )
    .option("--stdin", "wait for stdin however slow it is")
    .option("--literal", "send -m as text even if it looks like /command or !command")
    .option("--image <file>", "attach an image; repeatable", collectValues)
    .option("--file <file>", "attach a file for the model to read; repeatable", collectValues)
    .option("--output-schema <file>", "a JSON Schema that the answer must be valid against")
    .addOption(queue.conflicts(["cut", "new"]))
    .addOption(cut.conflicts("new"))
    .option("--wait", "print the answer; with no message, only wait")
    .addOption(turn.conflicts(SENDING_FLAGS))
    .addOption(cursor.argParser(integerParser(0)).conflicts([...SENDING_FLAGS, "turn"]))
    .addOption(timeoutOption())
    .addOption(cancelOnExitOption())
    .addOption(quietOption())
    .addOption(formatOption("stream-json"))
    .option("--new", "start a session and print its id")
    .addHelpText(
      "after",
      examples(
        'chi send --new -m "Run the tests and fix what fails" --wait',
        'git diff | chi send 3f6c -m "Review this" --wait',
        'chi --remote box send --new --dir /srv/app --image shot.png -m "Why is this blank?"',
        "chi send 3f6c --wait --timeout 60 --format json",
        'chi send 3f6c -m "Fix the build" --wait --format stream-json --cancel-on-exit',
      ),
    )
    .addHelpText(
      "after",
      "\nExit: 0 answered, 1 failed, 2 usage, 3 a question waits, 4 still running, 130 Ctrl-C.",
    );

  const sessionOptions = newSessionOptions();
  for (const option of sessionOptions) command.addOption(option);

  return command.action((ids: string[], flags: SendFlags) => {
    checkUsage(ids, flags, sessionOptions);
    return send(cli, ids, flags);
  });
}

function checkUsage(ids: string[], flags: SendFlags, sessionOptions: Option[]): void {
  const newOnlyOptions = sessionOptions.filter((option) => !isLimitOption(option));
  const sessionOption = findGivenOption(newOnlyOptions, flags);
  if (sessionOption && !flags.new) {
    throw usageError(`${sessionOption.long} describes a new session, so it needs --new.`);
  }

  if (flags.new && ids.length > 0) {
    throw usageError(
      "--new starts a session, so it takes no session id. Is a message missing its -m?",
    );
  }

  if (!flags.new && ids.length === 0) throw usageError("Name a session, or start one with --new.");

  if (flags.wait && new Set(ids).size > 1) {
    throw usageError("--wait takes one session. Is a message missing its -m or its quotes?");
  }

  const waitingFlag = WAITING_FLAGS.find((name) => flags[name] !== undefined);
  if (waitingFlag && !flags.wait) throw usageError(`--${waitingFlag} needs --wait.`);
  if (flags.cancelOnExit && !flags.wait) throw usageError("--cancel-on-exit needs --wait.");
  if (flags.format === "stream-json" && !flags.wait) {
    throw usageError("--format stream-json needs --wait.");
  }

  if (flags.image && flags.image.length > LIMITS.images_per_turn) {
    throw usageError(`A message takes at most ${LIMITS.images_per_turn} images.`);
  }
  if (flags.file && flags.file.length > LIMITS.files_per_turn) {
    throw usageError(`A message takes at most ${LIMITS.files_per_turn} files.`);
  }
}

async function send(cli: Cli, ids: string[], flags: SendFlags): Promise<void> {
  const setup = flags.new ? buildSessionRequest(cli, flags) : undefined;

  // Connecting comes first, so that a local worker starts while stdin is read.
  const needsWorker = flags.message !== undefined || flags.new || !flags.wait;
  const chi = await cli.connect({ needsWorker });
  const message = await readOutgoingMessage(cli, flags);
  cli.catchSignals();

  const [id = ""] = ids;
  if (!message) return waitOnly(cli, chi, id, flags);
  if (setup) return startSession(cli, chi, setup, message, flags);
  if (flags.wait) return sendAndWait(cli, chi, id, message, flags);

  const sendTo = async (sessionId: string): Promise<void> => {
    printSent(cli, await sendMessage(cli, chi, sessionId, message));
  };

  // One session needs no request to resolve its prefix.
  if (ids.length === 1) return sendTo(id);
  return forEachSession(cli, chi, ids, sendTo);
}

/** Returns what to send, or undefined when the command only waits. */
async function readOutgoingMessage(
  cli: Cli,
  flags: SendFlags,
): Promise<OutgoingMessage | undefined> {
  if (flags.turn !== undefined || flags.cursor !== undefined) return undefined;

  const images = (flags.image ?? []).map(readImage);
  const files = flags.file ?? [];
  for (const path of files) checkUpload(path);
  const outputSchema = readOutputSchema(flags.outputSchema);

  const optional = flags.wait && SENDING_FLAGS.every((name) => flags[name] === undefined);
  const input = await readMessage(cli, flags, { limit: LIMITS.prompt_bytes, optional });
  if (!input && optional) return undefined;
  if (!input) throw usageError("There is no message. Give -m TEXT, or pipe it in.");

  const delivery = getDelivery(flags);
  const turn = {
    prompt: input.text,
    commands: !input.piped && !flags.literal && images.length === 0 && files.length === 0,
    output_schema: outputSchema,
    // A new session has the limits itself.
    ...(flags.new ? {} : buildLimits(flags)),
    delivery,
    // A message that joined a running turn would be given another message's answer.
    unless_busy: flags.wait && !delivery,
  };
  return { turn, images, files };
}

function getDelivery(flags: SendFlags): SendTurnRequest["delivery"] {
  if (flags.queue) return "queue";
  if (flags.cut) return "cut";
  return undefined;
}

function readOutputSchema(path: string | undefined): Record<string, unknown> | undefined {
  if (path === undefined) return undefined;

  const schema = readJsonFile(path, "the output schema");
  if (isObject(schema)) return schema;
  throw new Failure(
    `The output schema, ${path}, must be a JSON object, such as {"type": "string"}.`,
  );
}

async function startSession(
  cli: Cli,
  chi: Chi,
  setup: CreateSessionRequest,
  message: OutgoingMessage,
  flags: SendFlags,
): Promise<void> {
  const sent = await sendToNewSession(cli, chi, setup, message);

  if (flags.wait) {
    cli.err.line(sent.session_id);
    return waitAndReport(cli, chi, { sessionId: sent.session_id, turnId: sent.turn_id }, flags);
  }

  if (cli.json) printSent(cli, sent);
  else cli.out.line(sent.session_id);
}

async function sendAndWait(
  cli: Cli,
  chi: Chi,
  id: string,
  message: OutgoingMessage,
  flags: SendFlags,
): Promise<void> {
  const sent = await sendMessage(cli, chi, id, message).catch((error) => {
    throw isChiError(error, "busy") ? explainBusy(cli, id, error) : error;
  });

  await waitAndReport(cli, chi, { sessionId: sent.session_id, turnId: sent.turn_id }, flags);
}

function explainBusy(cli: Cli, sessionId: string, error: ChiError): Failure {
  const { reason, turn_id } = error.problem ?? {};
  const command = formatWaitCommand(cli, { sessionId, turnId: turn_id });

  const advice =
    reason === "turn_running"
      ? `a turn is running. Nothing was sent. Add --queue or --cut, or wait for it with: ${command}`
      : "it waits for an answer. Nothing was sent. Add --queue, or answer first.";

  const session_id = error.problem?.session_id ?? sessionId;
  const fields = { code: "busy", reason, session_id, turn_id };
  return new Failure(`The session is busy: ${advice}`, EXIT.failed, fields);
}

async function waitOnly(cli: Cli, chi: Chi, id: string, flags: SendFlags): Promise<void> {
  const point = await chi.call("post", "/v1/sessions/{id}/wait/prepare", {
    path: { id },
    body: { turn_id: flags.turn },
  });
  const sessionId = point.session_id;

  if (!point.known_turn) {
    const cause = `The session ${sessionId} has no turn "${flags.turn}".`;
    const detail = `${cause} Leave out --turn to wait for its next.`;
    throw new Failure(detail, EXIT.failed, { code: "not_found" });
  }

  if (flags.cursor !== undefined) {
    return waitAndReport(cli, chi, { sessionId, cursor: flags.cursor }, flags);
  }

  if (!point.running && !point.turn_id) await warnOfIdleSession(cli, chi, sessionId);
  await waitAndReport(cli, chi, { sessionId, turnId: point.turn_id, cursor: point.cursor }, flags);
}

async function warnOfIdleSession(cli: Cli, chi: Chi, sessionId: string): Promise<void> {
  const warning = "No turn is running. Waiting for the next one.";

  const { last_turn } = await chi.call("get", "/v1/sessions/{id}", { path: { id: sessionId } });
  if (!last_turn) return cli.warn(warning);

  const command = formatWaitCommand(cli, { sessionId, turnId: last_turn.id });
  cli.warn(`${warning} For the last one's outcome: ${command}`);
}

function printSent(cli: Cli, { session_id, turn_id, delivery }: SentTurn): void {
  if (cli.json) cli.out.json({ session_id, turn_id, delivery });
  else cli.out.row(session_id, delivery, turn_id);
}
