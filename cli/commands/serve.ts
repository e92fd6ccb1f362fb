import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { examples, LocalCommand, wholeNumber } from "../declare.ts";
import { usageError } from "../failure.ts";
import { loadServer } from "../local.ts";

interface Flags {
  host?: string;
  port?: number;
  tokenFile?: string;
  tlsCert?: string;
  tlsKey?: string;
}

async function run(cli: Cli, flags: Flags): Promise<void> {
  if ((flags.tlsCert === undefined) !== (flags.tlsKey === undefined)) {
    throw usageError("--tls-cert and --tls-key go together.");
  }
  // An empty host, as from an unset variable, would listen on every address.
  if (flags.host?.trim() === "")
    throw usageError("--host is empty. Give an address, such as 127.0.0.1.");
  // The server has its own handler, which shuts it down cleanly.
  cli.catchInterrupt();
  const server = await loadServer();
  await server.serve({
    ...flags,
    env: cli.env,
    out: (line) => cli.out.line(line),
    err: (line) => cli.err.line(line),
  });
}

export function serve(cli: Cli): Command {
  return new LocalCommand("serve")
    .alias("web")
    .description("run the HTTP server and the web page")
    .option("--host <host>", "the address to listen on (default: web.host, or 127.0.0.1)")
    .option(
      "--port <port>",
      "the port; 0 picks a free one (default: web.port, or 4567)",
      wholeNumber(0, 65_535),
    )
    .option("--token-file <file>", "take the main token from this file")
    .option("--tls-cert <file>", "serve HTTPS with this PEM certificate")
    .option("--tls-key <file>", "the certificate's private key")
    .addHelpText(
      "after",
      examples("chi serve", "chi serve --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem"),
    )
    .action((flags: Flags) => run(cli, flags));
}
