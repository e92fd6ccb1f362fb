import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { bootstrap } from "../../api/models/bootstrap/bootstrap.ts";
import { closedPort } from "../support/ports.ts";
import { listen } from "./raw-host.ts";
import { mock, quiet, temporaryPaths } from "./rig.ts";

const ECHO = { tool_calls: [{ name: "echo", arguments: { word: "chi" } }] };

function home(text, io = {}) {
  const paths = temporaryPaths();
  const file = join(paths.config, "config.yml");
  mkdirSync(paths.config, { recursive: true });
  if (text !== undefined) writeFileSync(file, text);
  const run = (options) =>
    bootstrap({ name: "box", ...options }, { env: {}, paths, log: quiet, say() {}, ...io });
  return {
    file,
    run,
    text: () => readFileSync(file, "utf8"),
    config: () => parse(readFileSync(file, "utf8")),
  };
}

test("a first config names the host, its API and its one chat model; a second run changes nothing", async () => {
  const host = await mock(ECHO, { window: 4096, models: ["m", "text-embedding"] });
  const { run, config } = home();
  const address = new URL(host.url).host;
  expect(await run({ address })).toMatchObject({
    model: "box:m",
    trial: "passed",
    backup: undefined,
  });
  expect(await run({ address, name: undefined })).toMatchObject({
    model: "box:m",
    backup: undefined,
  });
  expect(config()).toEqual({
    default: { model: "box:m" },
    hosts: { box: { url: host.url, api: "llama_cpp" } },
  });
});

test("an existing config keeps its comments, its default, its line ends and its link, and is backed up", async () => {
  const host = await mock(ECHO);
  const old =
    "# mine\r\ndefault:\r\n  model: big # the best\r\nserver:\r\n  port: 81\r\nhosts:\r\n  # none yet\r\n";
  const { run, file, text, config } = home();
  writeFileSync(`${file}.real`, old);
  symlinkSync(`${file}.real`, file);
  const { backup } = await run({ address: host.url });
  expect(readFileSync(backup, "utf8")).toBe(old);
  expect(text()).toMatch(/^# mine\r\n.*big # the best\r\n.*# none yet\r\n/s);
  expect(config().hosts).toEqual({ default: { port: 81 }, box: { url: host.url, api: "openai" } });
  expect(lstatSync(file).isSymbolicLink()).toBe(true);
});

test("with no address it looks at discovery.urls", async () => {
  const host = await mock(ECHO);
  const { run } = home(`discovery:\n  urls: ["${await closedPort()}", "${host.url}"]\n`);
  expect(await run({})).toMatchObject({ model: "box:mock", trial: "passed" });
});

test("a file of comments alone keeps them", async () => {
  const { run, text } = home("# todo\n");
  await run({ address: (await mock()).url, test: false });
  expect(text()).toMatch(/# todo.*box:mock/s);
});

test("a failed trial still writes the config, and a dry run writes nothing", async () => {
  const host = await mock("I would rather talk.");
  const { run, file, config } = home();
  expect(await run({ address: host.url, dryRun: true, test: false })).toMatchObject({
    trial: "skipped",
    text: expect.stringContaining("box:mock"),
  });
  expect([existsSync(file), host.requests]).toEqual([false, []]);
  expect((await run({ address: host.url })).trial).toBe("failed");
  expect(config().default.model).toBe("box:mock");
});

test("a person chooses among several models", async () => {
  const host = await mock(ECHO, { models: ["a", "b"] });
  const { run } = home(undefined, { choose: async (models) => models[1] });
  expect((await run({ address: host.url })).model).toBe("box:b");
});

test("a host that takes only Anthropic's key header is set up as one, and the key is not written", async () => {
  const { root } = await listen((request, response) => {
    response.statusCode = request.headers["x-api-key"] === "sk-1" ? 200 : 401;
    response.end('{"data":[{"id":"c"}]}');
  });
  const { run, config } = home(undefined, { env: { KEY: "sk-1" } });
  await expect(run({ address: root })).rejects.toThrow("--key-env");
  await run({ address: root, keyEnv: "KEY", test: false });
  expect(config().hosts.box).toEqual({ url: `${root}/v1`, api: "anthropic", api_key_env: "KEY" });
});

test.each([
  [{}, "Pick one with --model: a, b"],
  [{ model: "c" }, "does not serve c"],
  [{ model: "a", name: "old" }, "another host named old"],
  [{ name: "a:b" }, "--name takes"],
  [{ api: "soap" }, "--api must be one of"],
  [{ api: "openai", dialect: "fireworks" }, "--dialect goes with"],
  [{ keyEnv: "sk-oops" }, "--key-env takes"],
  [{ address: "ftp://" }, "is not an address"],
])("%j is refused and changes nothing", async (options, words) => {
  const host = await mock(ECHO, { models: ["a", "b"] });
  const old = `hosts:\n  old: { url: "${await closedPort()}" }\n`;
  const { run, text } = home(old);
  await expect(run({ address: host.url, ...options })).rejects.toMatchObject({
    code: "invalid_request",
    message: expect.stringContaining(words),
  });
  expect(text()).toBe(old);
});

test("an address with no server is refused", async () => {
  await expect(home().run({ address: await closedPort() })).rejects.toMatchObject({
    code: "no_model",
    message: expect.stringContaining("refused the connection"),
  });
});

test.each([
  ["Windows-1252", Buffer.from("# Gr\xfc\xdfe, \x84Spa\xdf\x93\r\n", "latin1")],
  ["UTF-16", Buffer.from("\ufeff# Grüße\r\n", "utf16le")],
  ["damaged UTF-8", Buffer.from("# Gr\xc3\xbc\xc3\x9fe \xff\n", "latin1")],
])("a config in %s keeps its bytes", async (_, comment) => {
  const host = await mock(ECHO);
  const { run, file } = home(comment);
  await run({ address: host.url });

  expect(readFileSync(file).subarray(0, comment.length)).toEqual(comment);
  expect(await run({ address: host.url })).toMatchObject({ model: "box:mock", backup: undefined });
});
