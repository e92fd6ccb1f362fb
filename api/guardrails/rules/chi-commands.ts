import { type Act, isKnown, type SimpleCommand } from "../act.ts";
import { Options } from "../shell/options.ts";

/** What only looks, or only talks to a session. Any other use of chi, and any added later, asks. */
const HARMLESS =
  /^(help|self|models|note|send|sessions( (list|ls|show|stats|cancel)\b|$)|guardrails check|bundle (list|status|diff|build)|memory (ls|list|show)|remote (ls|list))( |$)/;
const VALUE_OPTIONS = "-m --message --remote --model --dir --format --timeout --image --source";
/** These pick another configuration, or hide that an agent is calling. */
const TELLING_ENV =
  /^(\*|HOME|XDG_\w+|CHI_\w+|SAMAGOTCHI_\w+|CLAUDECODE|AI_AGENT|CODEX_THREAD_ID|NODE_OPTIONS)$/;

function chiOptions(command: SimpleCommand | undefined): Options | undefined {
  return command && /^chi(\.cjs)?$/.test(command.program)
    ? new Options(command.args, VALUE_OPTIONS)
    : undefined;
}

/** The terminal answers questions as the person. */
export function opensChiTerminal({ command }: Act): boolean {
  const options = chiOptions(command);
  if (!options || options.has("-h --help -V -v --version")) return false;
  return options.operands.length === 0 || options.has("--attach --resume --prompt -p");
}

export function widensRights(act: Act): boolean {
  const options = chiOptions(act.command);
  if (!act.command || !options || opensChiTerminal(act)) return false;
  if (
    options.operands.length === 0 ||
    (["-h", "--help"].includes(act.command.args.at(-1) ?? "") && options.only("-h --help"))
  )
    return false;
  if (
    !HARMLESS.test(options.operands.join(" ")) ||
    act.command.changedEnv.some((name) => TELLING_ENV.test(name))
  )
    return true;
  if (options.operands[0] !== "send") return false;
  // A message that starts with ! or / is a command to the session, and one from a pipe may be.
  const given = options.values("-m --message");
  const messages = given.length > 0 ? given : [act.command.input];
  if (given.length === 0 && options.has("--wait") && !act.command.piped) return false;
  return messages.some(
    (text) => text === undefined || /^\s*[!/]/.test(text) || !isKnown(text.trimStart().charAt(0)),
  );
}

export function callsChiApi({ command }: Act): boolean {
  if (!command || !["curl", "wget", "http", "https", "xh"].includes(command.program)) return false;
  return command.args.some((arg) => /\/sessions\/\S*\/answer\b|\/v1\/tokens\b/.test(arg));
}
