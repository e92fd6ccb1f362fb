import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { usageError } from "../failure.ts";
import { loadServer } from "../local.ts";
import { examples, integerParser, LocalCommand } from "../options.ts";

interface ServeFlags {
  host?: string;
  port?: number;
  tokenFile?: string;
  tlsCert?: string;
  tlsKey?: string;
}

/** `chi serve`: runs the HTTP server until a signal stops it. */
export function serveCommand(cli: Cli): Command {
  return new LocalCommand("serve")
    .alias("web")
    .description("run the HTTP server and the web page")
    .option("--host <host>", "the address to listen on (default: web.host, or 127.0.0.1)")
    .option(
      "--port <port>",
      "the port; 0 picks a free one (default: web.port, or 4567)",
      integerParser(0, 65_535),
    )
    .option("--token-file <file>", "take the main token from this file")
    .option("--tls-cert <file>", "serve HTTPS with this PEM certificate")
    .option("--tls-key <file>", "the certificate's private key")
    .addHelpText(
      "after",
      examples("chi serve", "chi serve --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem"),
    )
    .action((flags: ServeFlags) => runServer(cli, flags));
}

async function runServer(cli: Cli, flags: ServeFlags): Promise<void> {
  const hasCertificate = flags.tlsCert !== undefined;
  const hasKey = flags.tlsKey !== undefined;
  if (hasCertificate !== hasKey) throw usageError("--tls-cert and --tls-key go together.");

  // An empty host, as from an unset variable, would listen on every address.
  if (flags.host?.trim() === "") {
    throw usageError("--host is empty. Give an address, such as 127.0.0.1.");
  }

  // Ctrl-C must not end the process: the server has its own handler, which shuts it down cleanly.
  cli.catchInterrupt();

  const server = await loadServer();
  await server.serve({
    ...flags,
    env: cli.env,
    out: (line) => cli.out.line(line),
    err: (line) => cli.err.line(line),
  });
}
