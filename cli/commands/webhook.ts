import { Command } from "commander";
import type { Cli } from "../cli.ts";
import { EXIT } from "../failure.ts";
import { examples, type FormatFlags, formatOption, integerParser } from "../options.ts";

/** `chi webhook test`: tries the receivers in the config. */
export function webhookCommand(cli: Cli): Command {
  const test = new Command("test")
    .description("send a test message to each receiver; exits 1 if one does not take it")
    .argument("[index]", "only this entry of `webhooks`; the first is 0", integerParser(0))
    .addOption(formatOption())
    .addHelpText("after", examples("chi webhook test", "chi --remote box webhook test 0"))
    .action((index: number | undefined, flags: FormatFlags) => sendTest(cli, index, flags));

  return new Command("webhook")
    .alias("webhooks")
    .description("try the webhooks in the config")
    .addHelpText("after", examples("chi webhook test"))
    .addCommand(test);
}

async function sendTest(cli: Cli, index: number | undefined, flags: FormatFlags): Promise<void> {
  const chi = await cli.connect();
  const { items } = await chi.call("post", "/v1/webhooks/test", { body: { index } });
  if (items.some(({ delivered }) => !delivered)) cli.exitCode = EXIT.failed;

  if (flags.format === "json") return cli.out.json(items);

  const rows = items.map(({ index, host, delivered, detail }) => {
    return [`webhooks[${index}]`, host, delivered ? "delivered" : `failed: ${detail}`];
  });
  cli.out.table(rows);
}
