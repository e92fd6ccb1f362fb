import { connect } from "node:net";
import { describe, expect, test } from "vitest";
import { findProxy } from "../../api/base/find-proxy.ts";
import { Config } from "../../api/config/schema.ts";
import { nameForUrl } from "../../api/models/hosts/address.ts";
import { createEndpoint } from "../../api/models/hosts/endpoints.ts";
import { secretNames } from "../../api/models/secrets.ts";
import { closedPort } from "../support/ports.ts";
import { listen, rawHost } from "./raw-host.ts";
import { mock, rig, rigAt } from "./rig.ts";

const list = (...data) => ({ "/v1/models": { data } });
const serving = (routes) => rawHost("", { routes });
const discovering = (urls, env) => rig({ discovery: { urls } }, env).models;

describe("names", () => {
  const model_aliases = { small: "b:tiny", bare: "tiny2", tiny: "b:other" };

  test.each([
    [undefined, "default:qwen3:8b"],
    ["b:qwen3:8b", "b:qwen3:8b"],
    ["small", "b:tiny"],
    ["B:Qwen3", "b:Qwen3"],
    ["Small", "b:tiny"],
    ["b:bare", "b:tiny2"],
    ["declared", "b:declared"],
    ["demo", "demo:demo"],
  ])("%s is %s, with no request, and its id resolves to itself", async (name, id) => {
    const host = await serving({});
    const hosts = { b: { url: host.url, models: ["declared"] }, default: { url: host.url } };
    const { models } = rig({
      hosts,
      model_aliases,
      default: { model: "qwen3:8b" },
      models: { small: { vision: true } },
    });
    const target = await models.resolve(name);
    expect(target.id).toBe(id);
    expect(await models.resolve(id, target.alias)).toEqual(target);
    expect(host.paths).toEqual([]);
  });

  test("a bare id goes to the host that lists it, else to the default host", async () => {
    const [a, b] = [await serving(list({ id: "x" })), await serving(list({ id: "y" }))];
    const { models } = rig({ hosts: { a: { url: a.url }, b: { url: b.url } } });
    expect([(await models.resolve("y")).id, (await models.resolve("constructor")).id]).toEqual([
      "b:y",
      "a:constructor",
    ]);
  });

  test.each([
    ["off:m", "enabled: false"],
    ["openai:gpt", "No host is named openai"],
    ["typo:org/m", "config.yml has: a"],
    ["a:", "Name a model"],
  ])("%s is refused", async (name, words) => {
    const url = await closedPort();
    const { models } = rig({ hosts: { a: { url }, off: { url, enabled: false } } });
    await expect(models.resolve(name)).rejects.toMatchObject({
      code: "no_model",
      message: expect.stringContaining(words),
    });
  });

  test("server.host and server.port name a llama.cpp host when there are no hosts", async () => {
    const host = await mock("pong", { window: 4096, vision: true });
    const { ask, models } = rig({
      server: { host: "127.0.0.1", port: Number(new URL(host.url).port) },
    });
    expect((await ask()).message.model).toBe("default:mock");
    expect(await models.facts(await models.resolve())).toEqual({ window: 4096, vision: true });
  });

  test.each([
    [{ url: "http://box:1/", api: "openai" }, "http://box:1/v1", false],
    [
      { url: "https://a.example/api/v4/chat/completions", api: "openai" },
      "https://a.example/api/v4",
      true,
    ],
    [{ url: "http://u:p@a.example/llm", api: "anthropic" }, "http://a.example/llm/v1", true],
    [{ host: "::1" }, "http://[::1]:8080/v1", false],
    [{ host: "100.100.1.1", port: 9, api: "mlx" }, "http://100.100.1.1:9/v1", false],
  ])("%j is at %s", (config, base, remote) => {
    expect(createEndpoint("x", config, "config")).toMatchObject({ base, remote });
  });

  test("a discovered host's name comes from its address", () => {
    expect(
      [...Config.parse({}).discovery.urls, "http://localhost:9", "http://gpu.lan:8080"].map(
        nameForUrl,
      ),
    ).toEqual(["llamacpp", "ollama", "lmstudio", "vllm", "local-9", "gpu-lan-8080"]);
  });

  test("secret names cover the config's hosts and the known providers", () => {
    const names = secretNames(Config.parse({ hosts: { a: { api_key_env: "A_KEY" } } }));
    expect(names).toEqual(
      expect.arrayContaining([
        "A_KEY",
        "OPENAI_API_KEY",
        "ANTHROPIC_API_KEY",
        "OPENROUTER_API_KEY",
      ]),
    );
  });
});

const OLLAMA = {
  ...list(
    ...["mxbai:latest", "plain:latest", "m:latest"].map((id) => ({ id, owned_by: "library" })),
  ),
  "/api/ps": { models: [{ name: "m:latest", context_length: 4096 }] },
  "/api/show": ({ model }) => ({
    capabilities: {
      mxbai: ["embedding"],
      plain: ["completion"],
      m: ["completion", "tools", "vision"],
    }[model.split(":")[0]],
  }),
};

describe("discovery", () => {
  test("takes the first server with a chat model, says so, and another process resolves the same id", async () => {
    const embeddings = await serving(list({ id: "nomic-embed-text" }));
    const website = await serving({ "/v1/models": "<html>" });
    const ollama = await serving(OLLAMA);
    const urls = [await closedPort(), website.root, embeddings.root, ollama.root];
    const target = await discovering(urls).resolve();
    expect(target).toMatchObject({
      name: "m:latest",
      chosen: expect.stringContaining(`found at ${ollama.root}`),
    });
    expect(await discovering(urls).resolve(target.id)).toEqual({ ...target, chosen: undefined });
    const { hosts, models } = await discovering(urls).list();
    expect(hosts.map((host) => host.models)).toEqual([[], ["m:latest", "plain:latest"], ["demo"]]);
    expect(models.filter((model) => model.default)).toMatchObject([
      { id: target.id, context_window: 4096, vision: true },
    ]);
  });

  const lmStudio = [
    { id: "plain", state: "loaded" },
    { id: "m", capabilities: ["tool_use"] },
  ];

  test.each([
    [
      "LM Studio says can call tools",
      {
        ...list(...lmStudio.map(({ id }) => ({ id }))),
        "/api/v0/models": { data: lmStudio.map((entry) => ({ ...entry, type: "llm" })) },
      },
    ],
    [
      "a gateway says can call tools",
      list(
        { id: "plain", supported_parameters: ["seed"] },
        { id: "m", supported_parameters: ["tools"] },
      ),
    ],
    [
      "is for chat and is not shut down",
      list(
        { id: "old", shutdown_date: "2020-01-01" },
        { id: "gpt-image-2" },
        { id: "m", shutdown_date: "2999-01-01" },
      ),
    ],
  ])("takes the model that %s", async (_, routes) => {
    expect((await discovering([(await serving(routes)).root]).resolve()).name).toBe("m");
  });

  test("falls back on a provider whose key is set", async () => {
    const target = await discovering([await closedPort()], { OPENAI_API_KEY: "k" }).resolve();
    expect(target).toMatchObject({
      host: "openai",
      chosen: expect.stringContaining("OPENAI_API_KEY"),
    });
  });

  test("with nothing found, names the ways to get a model and does not take the demo", async () => {
    const message = expect.stringMatching(/Ollama.*OPENAI_API_KEY.*chi bootstrap.*--model demo/);
    await expect(discovering([await closedPort()]).resolve()).rejects.toMatchObject({
      code: "no_model",
      message,
    });
  });

  test("turned off, looks at no server and no key", async () => {
    const host = await serving(OLLAMA);
    const { models } = rig(
      { discovery: { enabled: false, urls: [host.root] } },
      { OPENAI_API_KEY: "k" },
    );
    await expect(models.resolve()).rejects.toMatchObject({ code: "no_model" });
    expect(host.paths).toEqual([]);
  });

  test("a configured host that is down is listed with the reason", async () => {
    const { hosts, models } = await rigAt(await closedPort()).models.list();
    expect(hosts[0]).toMatchObject({
      name: "box",
      reachable: false,
      detail: expect.stringContaining("refused"),
    });
    expect(models[0]).toMatchObject({ id: "box:m", default: true, reachable: false });
  });
});

describe("facts", () => {
  const props = { default_generation_settings: { n_ctx: 4096 }, modalities: { vision: true } };

  test.each([
    ["llama.cpp", { ...list({ id: "x", owned_by: "llamacpp" }), "/props": props }, true],
    [
      "llama.cpp's router",
      { "/props": { role: "router" }, "/props?model=m&autoload=false": props },
      true,
    ],
    ["Ollama", OLLAMA, true],
    [
      "LM Studio",
      {
        ...list({ id: "m", owned_by: "organization_owner" }),
        "/api/v0/models": {
          data: [{ id: "m", type: "llm", max_context_length: 99_999, loaded_context_length: 4096 }],
        },
      },
      false,
    ],
    ["vLLM", list({ id: "m", owned_by: "vllm", max_model_len: 4096 }), undefined],
    [
      "OpenRouter",
      list({ id: "m", context_length: 4096, architecture: { input_modalities: ["text"] } }),
      false,
    ],
    [
      "Anthropic",
      list({ id: "m", max_input_tokens: 4096, capabilities: { image_input: { supported: true } } }),
      true,
    ],
  ])("come from %s, once", async (_, routes, vision) => {
    const host = await serving(routes);
    const { models } = rigAt(host.url);
    const target = await models.resolve();
    expect(await models.facts(target)).toEqual({ window: 4096, vision });
    const asked = host.paths.length;
    expect(await models.facts(target)).toEqual({ window: 4096, vision });
    expect(host.paths).toHaveLength(asked);
  });

  test("of a host that is down are what the config says", async () => {
    const { models } = rigAt(await closedPort(), { window_tokens: 1000 });
    expect(await models.facts(await models.resolve())).toEqual({ window: 1000 });
  });
});

describe("proxies", () => {
  const P = "http://p:1";

  test.each([
    ["http://a.example", { http_proxy: "p:1" }, P],
    ["http://a.example", { HTTP_PROXY: P }, undefined],
    ["https://a.example", { http_proxy: P }, undefined],
    ["https://a.example", { HTTPS_PROXY: P }, P],
    ["https://a.example", { ALL_PROXY: P, no_proxy: "ample" }, P],
    ["https://a.example", { ALL_PROXY: P, NO_PROXY: "x, .example" }, undefined],
    ["https://a.example", { ALL_PROXY: P, no_proxy: "*" }, undefined],
    ["http://10.1.2.3", { http_proxy: P, no_proxy: "10.0.0.0/8" }, undefined],
    ["http://10.1.2.3", { http_proxy: P, no_proxy: "10.0.0.0/16,10.0.0.0/99,2.3" }, P],
    ["http://[::1]:9", { http_proxy: P, no_proxy: "::1" }, undefined],
  ])("%s with %j", (url, env, proxy) => {
    expect(findProxy(url, env)).toBe(proxy);
  });

  test("a plain request goes to the proxy with the host's whole address", async () => {
    const host = await mock();
    const seen = [];
    const proxy = await listen((request, response) => {
      seen.push(request.url, request.headers["proxy-authorization"]);
      response.end(JSON.stringify({ choices: [{ message: { content: "by proxy" } }] }));
    });
    const { message } = await rigAt(
      host.url,
      {},
      {},
      { http_proxy: proxy.root.replace("//", "//u:p@") },
    ).ask();
    expect([message.text, ...seen]).toEqual([
      "by proxy",
      `${host.url}/chat/completions`,
      "Basic dTpw",
    ]);
  });

  test("an https request asks the proxy for a tunnel", async () => {
    const { port } = new URL((await mock()).url);
    const proxy = await listen(() => {});
    const tunnels = [];
    proxy.server.on("connect", (request, socket) => {
      tunnels.push(request.url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      const onward = connect(Number(port), "127.0.0.1");
      for (const end of [socket, onward]) end.on("error", () => end.destroy());
      socket.pipe(onward).pipe(socket);
    });
    // The mock speaks no TLS, so reaching it ends the handshake.
    await expect(
      rigAt(`https://127.0.0.1:${port}`, {}, {}, { HTTPS_PROXY: proxy.root }).ask(),
    ).rejects.toThrow(/through the proxy\) failed the TLS/);
    expect(tunnels).toEqual([`127.0.0.1:${port}`]);
  });
});
