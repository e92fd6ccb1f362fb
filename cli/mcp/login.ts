// `chi mcp login`. The browser ends at a loopback address. If it is on this machine, it gets there
// by itself. If not, the user pastes that address.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { createInterface } from "node:readline";
import { finished } from "node:stream";
import type { Chi, Schemas } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { Failure, isChiError } from "../failure.ts";
import { messageOf } from "../local.ts";

type SignIn = Schemas["McpSignIn"];

const PAGE_HEADERS = {
  "content-type": "text/plain; charset=utf-8",
  "x-content-type-options": "nosniff",
  connection: "close",
};

/** Prints the link, and resolves once the user has signed in there. */
export async function logIn(cli: Cli, chi: Chi, server: string): Promise<SignIn> {
  const listener = createServer();

  try {
    const port = await listen(listener, 0);
    const login = await chi.call("post", "/v1/mcp/login", { body: { server, port } });

    const wantedPort = Number(new URL(login.redirect_uri).port || 80);
    if (wantedPort !== port) {
      await listen(listener.close(), wantedPort).catch((error) => {
        cli.warn(`The browser cannot come back by itself: ${messageOf(error)}`);
      });
    }

    cli.err.line(`Open this link in a browser to sign in:\n\n${login.authorization_url}\n`);
    cli.err.line(
      "On another machine, the browser then fails to load a page. Paste its address here.",
    );
    return await waitForRedirect(cli, chi, listener, login);
  } finally {
    listener.close().closeAllConnections();
  }
}

async function listen(listener: Server, port: number): Promise<number | undefined> {
  await once(listener.listen(port, "127.0.0.1"), "listening");

  const address = listener.address();
  return typeof address === "object" ? address?.port : undefined;
}

/** An address that belongs to no sign-in, such as half a paste, does not end the wait. */
function waitForRedirect(
  cli: Cli,
  chi: Chi,
  listener: Server,
  { redirect_uri, expires_in }: Schemas["McpLogin"],
): Promise<SignIn> {
  const lines = createInterface({ input: process.stdin, terminal: false });
  let timer: NodeJS.Timeout | undefined;

  const finish = (redirect_url: string): Promise<SignIn> =>
    chi.call("post", "/v1/mcp/login/finish", { body: { redirect_url } });

  const outcome = new Promise<SignIn>((resolve, reject) => {
    lines.on("line", (line) => {
      if (line.trim() === "") return;
      finish(cleanPaste(line)).then(resolve, (error) => {
        if (isUnknownRedirect(error)) cli.warn(messageOf(error));
        else reject(error);
      });
    });

    listener.on("request", ({ url = "" }, response) => {
      const show = (status: number, text: string, next: () => void): void => {
        // The outcome counts even if the browser has gone.
        finished(response.writeHead(status, PAGE_HEADERS).end(`${text}\n`), next);
      };

      finish(new URL(redirect_uri).origin + url).then(
        (signIn) => show(200, "Signed in. You can close this page.", () => resolve(signIn)),
        (error) => {
          show(400, messageOf(error), () => {
            if (!isUnknownRedirect(error)) reject(error);
          });
        },
      );
    });

    const expired = new Failure("The link has expired. Run the command again.");
    timer = setTimeout(reject, expires_in * 1000, expired);
  });

  return outcome.finally(() => {
    clearTimeout(timer);
    lines.close();
    process.stdin.destroy();
  });
}

function isUnknownRedirect(error: unknown): boolean {
  return isChiError(error, "not_found", "invalid_request");
}

/** Takes off quotes, and puts back the scheme that some browsers leave out. */
function cleanPaste(line: string): string {
  const address = line.trim().replace(/^["'<]|["'>]$/g, "");
  return /^https?:/i.test(address) ? address : `http://${address}`;
}
