// Plays the user for the MCP conformance suite: has a real session call each scenario's tool, and
// runs `chi mcp login` when the session says to. The suite's "client" is a call to this process, so
// that all scenarios share one server and one worker.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { eventually, Home } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { startMockModel } from "../support/mock-model.ts";

/** The user gives up after this many, since one scenario's server is never content. */
const MAX_LOGINS = 2;
const CLIENT_METADATA_URL = "https://conformance-test.local/client-metadata.json";

const [suiteNode, suite, ...selections] = process.argv.slice(2);
const model = await startMockModel();
const home = new Home(model.url);
const server = await home.serve();
const api = new Client(server.url, server.token, home.dir);

async function logIn() {
  const login = home.start(["mcp", "login", "it"], { input: null });
  await eventually(() => login.output.stderr.includes("Paste") || login.output.code !== null);

  const link = /^http\S+/m.exec(login.output.stderr)?.[0];
  if (link) await fetch(link);
  const { code, stderr } = await login.done;
  if (code !== 0) throw new Error(stderr);
}

/** Returns what went wrong, if anything. */
async function useServer(id: string): Promise<string | undefined> {
  const [status, tools = ""] = (await api.command(id, "/mcp")).text.split("\n");
  if (!status.includes("running")) return tools;
  if (tools === "") return undefined;

  const args = { tool: `it/${tools.split(", ")[0]}`, args: { a: 2, b: 3 } };
  model.queue({ tool_calls: [{ name: "call_tool", arguments: args }] });
  await api.ask(id, "Use the tool.");

  const { message } = (await api.log(id, "tool.finished")).at(-1);
  return message.tool_status === "ok" ? undefined : message.text;
}

async function play(form: URLSearchParams) {
  const { client_id, client_secret } = JSON.parse(form.get("context") || "{}");
  const oauth = { client_id, client_secret, client_metadata_url: CLIENT_METADATA_URL };
  home.configure({ mcpServers: { it: { url: form.get("url"), oauth } } });
  const id = await api.create();

  try {
    let problem = await useServer(id);
    for (let logins = 0; problem?.includes("chi mcp login it") && logins < MAX_LOGINS; logins++) {
      await logIn();
      problem = await useServer(id);
    }
    if (problem) throw new Error(problem);
  } finally {
    await api.ok("POST", `/v1/sessions/${id}/stop`);
  }
}

// The suite starts its scenarios together, and they take turns with the config and the model.
let queue = Promise.resolve();
const user = createServer(async (request, response) => {
  const form = new URLSearchParams(await text(request));
  queue = queue
    .then(() => play(form))
    .catch((error) => response.writeHead(500).write(error.message))
    .then(() => void response.end());
}).listen(0, "127.0.0.1");
await once(user, "listening");

const client = home.write(
  "client.sh",
  `curl -sS --noproxy '*' --fail-with-body http://127.0.0.1:${user.address().port} \\
    --data-urlencode "url=$1" --data-urlencode "context=$MCP_CONFORMANCE_CONTEXT" >&2\n`,
);

for (const selection of selections) {
  const args = [suite, "client", selection, `--command=sh ${client}`, "--timeout=600000"];
  const run = spawn(suiteNode, args, { cwd: home.dir, stdio: "inherit" });
  const [code] = await once(run, "exit");
  if (code !== 0) process.exitCode = 1;
}

user.close();
await home.close();
await model.close();
