// The SDK as a user gets it: packed, installed in an empty project, and run against the built server.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { PIXEL } from "../cli/session-rig.ts";
import { eventually, killAndWait } from "../support/chi.ts";
import { calls, test } from "../support/fixtures.ts";
import { scriptedServer } from "./scripted-server.ts";

const project = mkdtempSync(join(tmpdir(), "chi-sdk-"));
const run = async (command: string, args: string[], cwd = project) =>
  (
    await promisify(execFile)(command, args, { cwd }).catch((error) =>
      expect.fail(error.stdout + error.stderr),
    )
  ).stdout;
let bundle = "";

/** Uses each thing that the SDK adds, and returns what it saw. It is run as text, in Node and in a page. */
const TOUR = `async ({ Chi, ChiError }, { baseUrl, token, dir, pixel }) => {
  const chi = new Chi({ baseUrl, token });
  const outcome = await chi.ask({ dir }, "Pick one", { onQuestion: (question) => question.options[1] });
  const id = outcome.session_id;
  const image = await chi.uploadImage(id, new Blob([new Uint8Array(pixel)]), { name: "a.png" });
  const bytes = await chi.call("get", "/v1/sessions/{id}/images/{image_id}", { path: { id, image_id: image.id } });
  const live = [];
  const onConnection = () => chi.send(id, "Again");
  for await (const event of chi.events(id, { onConnection })) if (live.push(event.type), event.type === "turn.ended") break;
  const prompts = [];
  for await (const turn of chi.list("/v1/sessions/{id}/turns", { path: { id }, query: { limit: 1 } })) prompts.push(turn.prompt);
  const refused = await chi.wait("ffffffff").catch((error) => error instanceof ChiError && error.code);
  const { data } = await chi.raw.PATCH("/v1/sessions/{id}", { params: { path: { id } }, body: { title: "Raw" } });
  return [outcome.text, bytes.length === image.bytes, live[0], prompts, refused, data.title];
}`;
const SEEN = ["Blue it is", true, "turn.started", ["Pick one", "Again"], "not_found", "Raw"];

function prepare({ model, server, home }) {
  model.queue(calls("ask_user_question", { question: "Which?", options: ["Red", "Blue"] }));
  model.respond(({ messages }) =>
    messages.at(-1).content.includes("Blue") ? "Blue it is" : "Other",
  );
  return JSON.stringify({
    baseUrl: server.url,
    token: server.token,
    dir: home.dir,
    pixel: [...PIXEL],
  });
}

beforeAll(async () => {
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const tarball = (
    await run("npm", ["pack", "--silent", "--pack-destination", project], "sdk")
  ).trim();
  // Its dependencies are copied from this checkout, so that the test needs no network.
  for (const name of ["openapi-fetch", "openapi-typescript-helpers", "eventsource-parser"]) {
    cpSync(`node_modules/${name}`, join(project, "node_modules", name), { recursive: true });
  }
  await run("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${tarball}`]);
  const stdin = { contents: 'export * from "chi-sdk"', resolveDir: project };
  const built = await build({
    stdin,
    bundle: true,
    minify: true,
    globalName: "sdk",
    write: false,
    tsconfigRaw: {},
  });
  bundle = built.outputFiles[0].text;
});
afterAll(() => rmSync(project, { recursive: true }));

test("with its dependencies it is under 15 KB gzipped", () =>
  expect(gzipSync(bundle).length).toBeLessThan(15_000));

test("its types narrow, and refuse what the contract does not have", async () => {
  copyFileSync("test/sdk/consumer.ts", join(project, "consumer.ts"));
  const flags = "--strict --noEmit --target es2022 --module nodenext consumer.ts".split(" ");
  expect(await run(process.execPath, [resolve("node_modules/typescript/bin/tsc"), ...flags])).toBe(
    "",
  );
});

test("it drives a session from Node", async ({ model, server, home }) => {
  const input = prepare({ model, server, home });
  const program = `console.log(JSON.stringify(await (${TOUR})(await import("chi-sdk"), ${input})))`;
  expect(JSON.parse(await run(process.execPath, ["--input-type=module", "-e", program]))).toEqual(
    SEEN,
  );
});

test("it drives a session from a page on another origin", async ({ model, home, skip }) => {
  const paths = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = paths.find((path) => existsSync(path));
  if (!executablePath) skip("there is no chromium on the PATH");
  const site = await scriptedServer((response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<p>"),
  );
  home.configure({ server: { cors_origins: [site.baseUrl] } });
  const input = prepare({ model, server: await home.serve(), home });
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.baseUrl);
  await page.addScriptTag({ content: bundle });
  expect(await page.evaluate(`(${TOUR})(sdk, ${input})`)).toEqual(SEEN);
});

test("the example with two tools is killed in mid-call with the server and worker, and goes on", async ({
  api,
  home,
  model,
  server,
}) => {
  const source = readFileSync("docs/examples/node/refund.mjs", "utf8");
  expect(source.trimEnd().split("\n").length).toBeLessThanOrEqual(20);
  expect(readFileSync("docs/client-tools.md", "utf8")).toContain(source);
  writeFileSync(join(project, "refund.mjs"), source);

  const tool_calls = [
    { name: "get_order", arguments: { text: "1042" } },
    { name: "ask_clerk", arguments: { text: "May I refund 30? " } },
  ];
  model.queue({ tool_calls }, "Refunded.");

  async function startUntilAsked() {
    const env = { CHI_URL: server.url, CHI_TOKEN: server.token };
    const args = [join(project, "refund.mjs"), "1042"];
    const child = spawn(process.execPath, args, { cwd: home.dir, env });
    onTestFinished(() => void child.kill("SIGKILL"));

    const program = { child, output: "", closed: once(child, "close") };
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => (program.output += text));
    }
    await eventually(() => program.output);
    expect(program.output).toBe("May I refund 30? ");
    return program;
  }

  const first = await startUntilAsked();
  await Promise.all([first.child.pid, server.process.pid, ...home.workerPids()].map(killAndWait));
  await home.serve([], server.port);

  const second = await startUntilAsked();
  second.child.stdin.write("Yes\n");
  expect([(await second.closed)[0], second.output]).toEqual([0, "May I refund 30? Refunded.\n"]);

  const { items } = await api.get("/v1/sessions");
  expect(items).toHaveLength(1);
  expect(await api.log(items[0].id, "question.answered")).toHaveLength(2);
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1].messages.slice(-2).map(({ content }) => content)).toEqual([
    '{"item":"teapot","price":30,"arrived":"broken"}',
    "Yes",
  ]);
});
