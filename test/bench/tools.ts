// The tools on large input.

import { once, setMaxListeners } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Config } from "../../api/config/schema.ts";
import { editTool } from "../../api/tools/edit.ts";
import { createExecuteTool } from "../../api/tools/execute.ts";
import { grepTool } from "../../api/tools/grep.ts";
import { readTool } from "../../api/tools/read.ts";
import { createWebFetchTool } from "../../api/tools/web-fetch.ts";
import { Workspace } from "../../api/workspace/workspace.ts";

async function measure(name, work, times = 1) {
  const started = performance.now();
  const memory = process.memoryUsage.rss();
  let [last, stall, peak] = [started, 0, memory];
  const sample = () => {
    stall = Math.max(stall, performance.now() - last);
    peak = Math.max(peak, process.memoryUsage.rss());
    last = performance.now();
  };
  const watch = setInterval(sample, 1);
  for (let n = 0; n < times; n++) await work();
  sample();
  clearInterval(watch);
  const figures = [(last - started) / times, stall, (peak - memory) / 2 ** 20].map(Math.round);
  console.log(`${name}: ${figures[0]} ms, longest stall ${figures[1]} ms, +${figures[2]} MiB`);
}

export default async function tools() {
  const dir = mkdtempSync(join(tmpdir(), "chi-bench-"));
  const { signal } = new AbortController();
  setMaxListeners(0, signal);
  const env = { PATH: process.env.PATH };
  const context = {
    callId: "",
    workspace: new Workspace({ sessionDir: dir, getDir: () => dir, getEnv: () => env }),
    sessionDir: dir,
    config: Config.parse({}),
    signal,
    steered: signal,
    vision: true,
  };
  const call = (tool, args) => tool.prepare(args, context).run();
  const execute = (command) => call(createExecuteTool(), { command });

  let page = "";
  const server = createServer((_request, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(page),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const fetchPage = () =>
    call(createWebFetchTool({ isAllowed: () => true }), {
      url: `http://127.0.0.1:${server.address().port}`,
    });
  try {
    await measure("execute true", () => execute("true"), 50);
    await measure("execute true, 200 at once", () =>
      Promise.all(Array.from({ length: 200 }, () => execute("true"))),
    );
    await measure("execute, 2 GB of output", () => execute("yes | head -c 2000000000"));
    await execute("seq 30000000 >large");
    await measure("read the end of 260 MB", () =>
      call(readTool, { path: "large", start_line: 29_999_999 }),
    );
    await measure("grep 260 MB", () => call(grepTool, { path: "large", pattern: "^29999999" }));
    writeFileSync(
      join(dir, "crlf"),
      `${"an ordinary line of a source file\r\n".repeat(230_000)}end\r\n`,
    );
    await measure("edit 8 MB of CRLF", () =>
      call(editTool, { path: "crlf", old_text: "end", new_text: "a\nb" }),
    );
    page = '<p>Some <a href="/x">linked</a> words in a <b>paragraph</b> of text.</p>'.repeat(
      29_000,
    );
    await measure("web_fetch 2 MB of HTML", fetchPage);
    page = "<div>".repeat(400_000);
    await measure("web_fetch 2 MB of unclosed tags", fetchPage);
  } finally {
    server.close();
    rmSync(dir, { recursive: true });
  }
}
