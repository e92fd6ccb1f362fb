import type { CreateScheduleRequest } from "chi-sdk";
import { Command, Option } from "commander";
import type { Cli } from "../../cli.ts";
import { usageError } from "../../failure.ts";
import { type MessageFlags, readMessage } from "../../io/stdin.ts";
import { LIMITS } from "../../local.ts";
import { collectParagraphs, examples, findGivenOption, formatOption } from "../../options.ts";
import { buildLimits, isLimitOption } from "../../turns/limits.ts";
import {
  buildSessionRequest,
  type NewSessionFlags,
  newSessionOptions,
} from "../../turns/new-session.ts";
import { printNextTimes } from "./format.ts";

interface AddFlags extends MessageFlags, NewSessionFlags {
  cron?: string;
  at?: string;
  tz?: string;
  if?: string;
  session?: string;
}

type Place = Omit<CreateScheduleRequest, "name" | "prompt">;

/** `chi schedule add`. */
export function addCommand(cli: Cli): Command {
  const cron = new Option(
    "--cron <expression>",
    'repeat: minute hour day month weekday, "0 3 * * *"',
  );

  const command = new Command("add")
    .description("create a schedule, and print its next three times")
    .argument("<name>", "a name for it")
    .addOption(cron.conflicts("at"))
    .option("--at <time>", "run once: 03:00, or 2030-01-15T03:00")
    .option("--tz <zone>", "the time zone, such as Europe/Berlin; by default this machine's")
    .option("--if <command>", "run only when this exits 0, and give the model its output")
    .option(
      "-m, --message <text>",
      "the job; what is piped in is quoted above it",
      collectParagraphs,
    )
    .option("--stdin", "wait for stdin however slow it is")
    .option("--session <id>", "queue each run in this session, and start no new one")
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples(
        'chi schedule add lint --cron "0 3 * * *" --worktree --unattended -m "Fix the lint"',
        'chi schedule add ci --cron "*/10 * * * *" --if "! npm test" --session 3f6c -m "Fix it"',
        'chi schedule add later --at 18:30 -m "Sum up what changed today"',
      ),
    );

  const sessionOptions = newSessionOptions().filter(({ long }) => long !== "--continues");
  for (const option of sessionOptions) command.addOption(option);

  return command.action((name: string, flags: AddFlags) =>
    addSchedule(cli, name, flags, getPlace(cli, flags, sessionOptions)),
  );
}

/** Returns the fields that say in which session a run happens, and within what limits. */
function getPlace(cli: Cli, flags: AddFlags, sessionOptions: Option[]): Place {
  if (flags.session === undefined) {
    const { dir = "", continues: _continues, ...session } = buildSessionRequest(cli, flags);
    return { session: { ...session, dir } };
  }

  const newOnly = sessionOptions.filter((option) => !isLimitOption(option));
  const given = findGivenOption(newOnly, flags);
  if (given) throw usageError(`${given.long} describes a new session, so leave out --session.`);

  return { session_id: flags.session, ...buildLimits(flags) };
}

async function addSchedule(cli: Cli, name: string, flags: AddFlags, place: Place): Promise<void> {
  const { cron, at, tz: timezone = Intl.DateTimeFormat().resolvedOptions().timeZone } = flags;
  if (cron === undefined && at === undefined) {
    throw usageError('Say when: --cron "0 3 * * *" to repeat, or --at TIME to run once.');
  }

  const message = await readMessage(cli, flags, { limit: LIMITS.prompt_bytes });
  if (!message) throw usageError("There is no message. Give -m TEXT, or pipe it in.");

  const chi = await cli.connect();
  const request = { name, cron, at, timezone, prompt: message.text, if: flags.if, ...place };
  const schedule = await chi.schedule(request);

  for (const warning of schedule.warnings ?? []) cli.warn(warning);
  if (cli.json) cli.out.json(schedule);
  else printNextTimes(cli, `Added ${schedule.name}.`, schedule);
}
