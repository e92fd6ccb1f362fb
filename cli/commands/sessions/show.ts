import type { Schemas } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { examples, formatOption, wholeNumber } from "../../declare.ts";
import { answerCommand, questionInWords } from "../../outcome.ts";
import { usageFields } from "./stats.ts";

function messageInWords(message: Schemas["SessionMessage"]): string {
  const { role, kind, tool_name, text, images = [], tool_calls = [] } = message;
  const lines = [
    ...(text ? text.trimEnd().split("\n") : []),
    ...images.map((image) => `[image ${image.name}]`),
    ...tool_calls.map((call) => `> ${call.name} ${JSON.stringify(call.arguments)}`),
  ];
  return ["", `${kind ?? tool_name ?? role}:`, ...lines.map((line) => `  ${line}`)].join("\n");
}

async function run(
  cli: Cli,
  id: string,
  { messages: limit }: { messages?: number },
): Promise<void> {
  const chi = await cli.connect({ parent: true });
  const session = await chi.call("get", "/v1/sessions/{id}", { path: { id } });
  const path = { id: session.id };
  const page =
    limit &&
    (await chi.call("get", "/v1/sessions/{id}/messages", {
      path,
      query: { limit, order: "desc" },
    }));
  const messages = page ? page.items.reverse() : undefined;
  const { worker, last_turn, question } = session;
  if (cli.json) {
    return cli.out.json({
      ...session,
      messages,
      ...(question && { answer_with: answerCommand(cli, path.id, question) }),
    });
  }
  cli.out.fields({
    id: session.id,
    title: session.title,
    preview: session.preview,
    status: `${session.status}${session.archived ? ", archived" : ""}`,
    problem: session.problem,
    folder: session.dir,
    model: session.model,
    worker: worker && `pid ${worker.pid}, version ${worker.version}`,
    turn: session.turn_id,
    queued: session.queued || undefined,
    "last turn": last_turn && `${last_turn.id} ${last_turn.status}`,
    ...usageFields(session.usage, session.context),
    parent: session.parent_id,
    continues: session.continues,
    "continued by": session.continued_by,
    "forked from": session.forked_from,
    recap: session.recap,
    created: session.created_at,
    updated: session.updated_at,
  });
  for (const message of messages ?? []) cli.out.line(messageInWords(message));
  if (question) cli.out.line(`\n${questionInWords(cli, session.id, question)}`);
}

export function show(cli: Cli): Command {
  return new Command("show")
    .description("show a session's state and its open question")
    .argument("<id>", "the session")
    .option("--messages <count>", "also show this many of its last messages", wholeNumber(1, 1000))
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples("chi sessions show 3f6c --messages 5", "chi sessions show 3f6c --format json"),
    )
    .action((id: string, flags: { messages?: number }) => run(cli, id, flags));
}
