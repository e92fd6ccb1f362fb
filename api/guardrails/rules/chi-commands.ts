import { type Action, type SimpleCommand, UNKNOWN } from "../action.ts";
import { Options } from "../shell/options.ts";

/** Commands that only look, or only talk to a session. Any other, and any added later, asks. */
const HARMLESS_COMMANDS = [
  /^(help|self|models|note|send|guardrails check)( |$)/,
  /^sessions( (list|ls|show|stats|cancel)( |$)|$)/,
  /^(bundle (list|status|diff|build)|memory (ls|list|show)|remote (ls|list))( |$)/,
  /^schedule (ls|list|show)( |$)/,
];
const VALUE_OPTIONS = "-m --message --remote --model --dir --format --timeout --image --source";

/** These pick another configuration, or hide that an agent is calling. */
const IDENTITY_VARIABLE =
  /^(\*|HOME|XDG_\w+|CHI_\w+|SAMAGOTCHI_\w+|CLAUDECODE|AI_AGENT|CODEX_THREAD_ID|NODE_OPTIONS)$/;

function parseChiOptions(command: SimpleCommand | undefined): Options | undefined {
  if (!command || !/^chi(\.cjs)?$/.test(command.program)) return undefined;
  return new Options(command.args, VALUE_OPTIONS);
}

/** Whether it opens chi's terminal, which answers questions as the person. */
export function opensChiTerminal({ command }: Action): boolean {
  const options = parseChiOptions(command);
  if (!options || options.has("-h --help -V -v --version")) return false;

  return options.operands.length === 0 || options.has("--attach --resume --prompt -p");
}

/** Whether it runs chi in a way that could give an agent more rights than it has. */
export function widensRights(action: Action): boolean {
  const { command } = action;
  const options = parseChiOptions(command);
  if (!command || !options || opensChiTerminal(action)) return false;

  const asksForHelp =
    ["-h", "--help"].includes(command.args.at(-1) ?? "") && options.only("-h --help");
  if (options.operands.length === 0 || asksForHelp) return false;

  const words = options.operands.join(" ");
  if (!HARMLESS_COMMANDS.some((pattern) => pattern.test(words))) return true;
  if (command.changedEnv.some((name) => IDENTITY_VARIABLE.test(name))) return true;

  return options.operands[0] === "send" && maySendCommand(command, options);
}

/** A message that starts with ! or / is a command to the session, and one from a pipe may be. */
function maySendCommand({ input, piped }: SimpleCommand, options: Options): boolean {
  const given = options.values("-m --message");
  const onlyWaits = given.length === 0 && options.has("--wait") && !piped;
  if (onlyWaits) return false;

  const messages = given.length > 0 ? given : [input ?? UNKNOWN];
  return messages.some((text) => ["!", "/", UNKNOWN].includes(text.trimStart().charAt(0)));
}

/** Whether it calls chi's routes for answers, tokens, trust or schedules with an HTTP client. */
export function callsChiApi({ command }: Action): boolean {
  if (!command || !["curl", "wget", "http", "https", "xh"].includes(command.program)) return false;
  return command.args.some((arg) =>
    /\/sessions\/\S*\/answer\b|\/v1\/(tokens|trust|schedules)\b/.test(arg),
  );
}
