// How long an import of the largest size keeps a server from answering others.

import { setTimeout as sleep } from "node:timers/promises";
import { caller, findLongestWait, inHome, ms, row, timed } from "./measure.ts";

const FILE_BYTES = 126 * 1024 * 1024;
const MESSAGE = "A line of a long conversation.\n".repeat(320);

/** Adds messages of 10 KB to an exported session until it has the size. */
function enlarge(file): string {
  const { at } = file.events[0];

  for (let bytes = 0; bytes < FILE_BYTES; ) {
    const seq = file.events.length + 1;
    const message = { id: `m_${seq}`, role: seq % 2 ? "user" : "assistant", text: MESSAGE };
    file.events.push({ seq, type: "message.added", at, message });
    bytes += JSON.stringify(file.events.at(-1)).length + 1;
  }
  return JSON.stringify(file);
}

export default function imports(): Promise<void> {
  return inHome(async (home) => {
    const server = await home.serve();
    const call = caller(server);
    const { session } = await call("/v1/sessions", { dir: home.dir });
    const file = home.write(
      "../big.json",
      enlarge(await call(`/v1/sessions/${session.id}/export`)),
    );
    await home.run(["remote", "add", "box", server.url, "--token-stdin"], { input: server.token });

    // Another process uploads, so that this one is free to time the answers.
    const importing = timed(async () => {
      const args = ["--remote", "box", "sessions", "import", file, "--new-id"];
      const { code, stderr } = await home.run(args);
      if (code !== 0) throw new Error(stderr);
    });

    // What the server does about the new session just afterwards counts too.
    const longest = await findLongestWait(
      () => call("/v1/sessions"),
      () => importing.then(() => sleep(1000)),
    );

    row("an import of 126 MiB", ms(await importing));
    row("the longest that another request waits meanwhile", ms(longest));
  });
}
