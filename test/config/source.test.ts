import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { loadConfig } from "../../api/config/load.ts";
import { modelSections } from "../../api/config/model-schema.ts";
import { Config } from "../../api/config/schema.ts";
import { listFixedKeys } from "../../api/config/schema-walk.ts";
import { listSettings } from "../../api/config/settings.ts";
import { Refusal } from "../../api/contract/refusal.ts";
import { sourceWith, tempFolder } from "./home.ts";

const load = (text, env = {}) => loadConfig(text, "config.yml", env);

const SAMPLE = `# Café
default:
  model: box:qwen3
hosts:
  box:
    host: 127.0.0.1
    port: 8081
append_system_prompt: |
  Sé breve – “always”.
  Second line.
`;

describe("the file", () => {
  test("is optional", () => {
    const source = sourceWith(undefined);
    expect(source.get()).toEqual(Config.parse({}));
    expect(source.report()).toMatchObject({ exists: false, warnings: [] });
  });

  test.each([
    ["a BOM", Buffer.from(`\ufeff${SAMPLE}`)],
    ["CRLF", SAMPLE.replaceAll("\n", "\r\n")],
    ["CR", SAMPLE.replaceAll("\n", "\r")],
    ["UTF-16", Buffer.from(`\ufeff${SAMPLE}`, "utf16le")],
    ["UTF-16 with no mark", Buffer.from(SAMPLE, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${SAMPLE}`, "utf16le").swap16()],
    [
      "Windows-1252",
      Buffer.from(SAMPLE.replace("–", "\x96").replace("“", "\x93").replace("”", "\x94"), "latin1"),
    ],
    ["document markers", `---\n${SAMPLE}---\n`],
    ["no-break spaces from a web page", SAMPLE.replaceAll("  ", "\u00a0\u00a0")],
  ])("reads the same with %s", (_, content) => {
    const source = sourceWith(content);
    expect(source.get()).toEqual(load(SAMPLE).config);
    expect(source.get().append_system_prompt).toBe("Sé breve – “always”.\nSecond line.\n");
    expect(source.report().warnings).toEqual([]);
  });

  test("gives the same object until it changes, and each change at once", () => {
    const source = sourceWith("web: {port: 1000}");
    const first = source.get();
    expect(source.get()).toBe(first);
    for (let port = 1001; port < 1050; port++) {
      writeFileSync(source.file, `web: {port: ${port}}`);
      expect(source.get().web.port).toBe(port);
    }
    writeFileSync(`${source.file}.new`, "web: {port: oops}");
    renameSync(`${source.file}.new`, source.file);
    expect(() => source.get()).toThrow(`${source.file}:1: web.port must be a number.`);
  });

  test.each([
    ["emptied", (path) => writeFileSync(path, "")],
    ["moved away", (path) => renameSync(path, `${path}~`)],
  ])("stands for a moment when it is %s, as by an editor that saves it", (_, change) => {
    onTestFinished(() => void vi.useRealTimers());
    const source = sourceWith("web: {port: 1}");
    source.get();
    change(source.file);
    vi.setSystemTime(
      statSync(existsSync(source.file) ? source.file : dirname(source.file)).ctimeMs,
    );
    expect(source.get().web.port).toBe(1);
    vi.setSystemTime(Date.now() + 1001);
    expect(source.get().web.port).toBe(4567);
  });

  test.each([
    ["a folder", (path) => mkdirSync(path), "not a regular file"],
    ["a FIFO", (path) => execFileSync("mkfifo", [path]), "not a regular file"],
    ["huge", (path) => writeFileSync(path, "#".repeat(2 ** 20 + 1)), "larger than 1 MiB"],
  ])("is refused when it is %s", (_, make, why) => {
    const source = sourceWith(undefined);
    make(source.file);
    expect(() => source.get()).toThrow(why);
  });

  test("gives the line of a key, also inside rules and through an alias", () => {
    const source = sourceWith(
      "x: &rule\n  id: a\nguardrails:\n  rules:\n    - *rule\n    - id: b\n      verdict: ask\n",
    );
    expect(source.lineOf(["guardrails", "rules", 0, "id"])).toBe(2);
    expect(source.lineOf(["guardrails", "rules", 1, "verdict"])).toBe(7);
    expect(source.lineOf(["guardrails", "rules", 1, "absent"])).toBe(6);
    expect(source.lineOf(["web", "port"])).toBeUndefined();
  });
});

test.each([
  [
    "recap:\nhosts:\nmemories:\n  # - a\nweb: ~",
    { recap: { enabled: true }, hosts: {}, memories: [] },
  ],
  [
    "hosts:\n  box:\n  old: {enabled: No}",
    { hosts: { box: { enabled: true }, old: { enabled: false } } },
  ],
  ["skip_agents_md: ON\nrecap: false", { skip_agents_md: true, recap: { enabled: false } }],
  [
    "thinking: {level: off}\nsession: {task_wakes: off}",
    { thinking: { level: "off" }, session: { task_wakes: "off" } },
  ],
  [
    "models: {a: {thinking: false}, b: {thinking: on}}",
    { models: { a: { thinking: "off" }, b: { thinking: "default" } } },
  ],
  [
    "Log: {Level: DEBUG}\nturn: {max-iterations: '7'}",
    { log: { level: "debug" }, turn: { max_iterations: 7 } },
  ],
  [
    "image: {max_bytes: 1_000_000}\nmax_tool_output_chars: 20,000",
    { image: { max_bytes: 1e6 }, max_tool_output_chars: 2e4 },
  ],
  [
    "default: {model: 3.10}\nmodel_aliases: {no: off}",
    { default: { model: "3.10" }, model_aliases: { no: "off" } },
  ],
  ["memories: a, b\nrecap: {sentences: 3}", { memories: ["a", "b"], recap: { sentences: "3" } }],
  [
    "x: &x {port: 1, api: openai}\nhosts: {a: {port: 2, <<: *x}}",
    { hosts: { a: { port: 2, api: "openai" } } },
  ],
  [
    "plugins: {p: {on: yes, n: n, q: 'yes', zip: 007, t: 0.5, id: 12345678901234567890, gone: }}",
    {
      plugins: {
        p: {
          on: true,
          n: "n",
          q: "yes",
          zip: "007",
          t: 0.5,
          id: "12345678901234567890",
          gone: null,
        },
      },
    },
  ],
  [
    "llm_context: {strategy: [stale, forget]}\nretry: {empty_answer: 9}",
    { llm_context: { strategy: "forget" }, retry: { empty_answer: 3 } },
  ],
  ["llm_context: {strategy: stale, budget_tokens: 0}", { llm_context: { strategy: "stale" } }],
  ["guardrails: {small_models: 'a*|b*'}", { guardrails: { small_models: ["a*", "b*"] } }],
  ["guardrails: {small_models: Auto}", { guardrails: { small_models: "auto" } }],
  ["guardrails: {small_models: ''}", { guardrails: { small_models: [] } }],
  [
    "models: {a: {sampling: {top_p: '0.9', stop: '1'}}}",
    { models: { a: { sampling: { top_p: 0.9, stop: "1" } } } },
  ],
  [
    "default: {model: “qwen3”}\nlog: {level: ‘warn’}",
    { default: { model: "qwen3" }, log: { level: "warn" } },
  ],
])("%j means what it says", (text, expected) => {
  const { config, warnings } = load(text);
  expect(config).toMatchObject(expected);
  expect(warnings).toEqual([]);
});

const bomb = Array.from(
  { length: 9 },
  (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`,
).join("\n");

test.each([
  ["web:\n  port: 70000", "config.yml:2: web.port must be at most 65535."],
  ["web:\n  port: 1.5", "config.yml:2: web.port must be a whole number."],
  ["\nlog:\n  level: loud", "config.yml:3: log.level must be one of debug, info, warn, error."],
  ["hosts:\n  box:\n    enabled: maybe", "config.yml:3: hosts.box.enabled must be true or false."],
  ["retry:\n  base_delay: 0,500", "config.yml:2: retry.base_delay must be a number."],
  ["default: qwen3", "config.yml:1: default must be a section"],
  ["webhooks:\n  -\n  - secret: x", "config.yml:3: webhooks[0].url is missing."],
  ["web:\n\tport: 1", "config.yml:2: this is not valid YAML (Tabs are not allowed as indentation)"],
  ["a: 1\n---\nb: 2", "config.yml:3: a second YAML document"],
  ["```yaml\nweb: {}\n```", "config.yml:1: remove the ``` lines"],
  ["- a", "config.yml:1: expected settings"],
  ["guardrails:\n  small_models: *8b", "config.yml:2: no anchor"],
  ["a: &a [*a]", "contains itself"],
  [`k0: &k0 x\n${bomb}`, "expands to more than"],
  [`a: ${"[".repeat(20_000)}`, "config.yml:1:"],
])("mistake %# is refused with its place", (text, sentence) => {
  expect(() => load(text)).toThrow(
    expect.objectContaining({ code: "bad_config", message: expect.stringContaining(sentence) }),
  );
});

test.each([
  [
    "default:\n  modle: a",
    "config.yml:2: unknown key default.modle is ignored. Did you mean default.model?",
  ],
  [
    "hosts:\n  a:\n    prot: 1",
    "config.yml:3: unknown key hosts.a.prot is ignored. Did you mean hosts.a.port?",
  ],
  ["hosts: {a: {inactivity: 1}}", "config.yml:1: unknown key hosts.a.inactivity is ignored."],
  [
    "model: a",
    'config.yml:1: unknown key model is ignored. Did you mean "model:" under "default:"?',
  ],
  [
    "web.port: 1",
    'config.yml:1: unknown key web.port is ignored. Did you mean "port:" under "web:"?',
  ],
  ["constructor: 1", "config.yml:1: unknown key constructor is ignored."],
  [
    "steer:\n  cut_after: 5",
    "config.yml:1: steer is a setting of the samagotchi gem that chi does not use.",
  ],
  [
    "session: {shared: true}",
    "config.yml:1: session.shared is a setting of the samagotchi gem that chi does not use.",
  ],
  ["web: {}\nweb: {}", "config.yml:2: web replaces the one at config.yml:1."],
  ["web: {}\nWeb: {}", "config.yml:2: web replaces the one at config.yml:1."],
])("%j loads with a warning", (text, warning) => {
  expect(load(text).warnings).toEqual([warning]);
});

test.each([
  ["guardrails: {parent_answers: lenient}", "hard", "so chi uses hard"],
  ["guardrails: {parent_answers: [soft]}", "hard", "so chi uses hard"],
  ["guardrails: {parent_approvals: off}", "standard", "older form"],
  ["guardrails:\nturn: {parent_continue: false}", "hard", "older form"],
  ["guardrails: {parent_approvals: once, parent_answers: hard}", "hard", "older form"],
])("%j never loosens what a parent may answer", (text, level, warning) => {
  const { config, warnings } = load(text);
  expect(config.guardrails.parent_answers).toBe(level);
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});

describe("variables", () => {
  test("win over the file, and the report says where each value is from", () => {
    const env = {
      SAMAGOTCHI_WEB_PORT: "2\r",
      SAMAGOTCHI_SERVER_ALLOWED_DIRS: "/a, /b",
      SAMAGOTCHI_WEB_HOST: " ",
    };
    const source = sourceWith("web: {port: oops, host: box}", env);
    expect(source.get().server.allowed_dirs).toEqual(["/a", "/b"]);
    expect(source.report().settings).toEqual(
      expect.arrayContaining([
        { key: "web.port", value: "2", source: "env" },
        { key: "web.host", value: "box", source: "file" },
        { key: "log.level", value: "info", source: "default" },
      ]),
    );
  });

  test("are named in a mistake", () => {
    expect(() => load("", { SAMAGOTCHI_WEB_PORT: "x" })).toThrow(
      "SAMAGOTCHI_WEB_PORT must be a number.",
    );
  });

  test("cannot switch guardrails off", () => {
    const { config, warnings } = load("", { SAMAGOTCHI_GUARDRAILS_ENABLED: "false" });
    expect(config.guardrails.enabled).toBe(true);
    expect(warnings).toEqual([expect.stringContaining("read from config.yml only")]);
  });

  test("warn when misspelt or unused, and not when they are no setting", () => {
    const env = {
      SAMAGOTCHI_WEB_PROT: "1",
      SAMAGOTCHI_STEER_CUT_AFTER: "1",
      SAMAGOTCHI_PARENT_SESSION: "x",
    };
    expect(load("", env).warnings).toEqual([
      expect.stringContaining("Did you mean SAMAGOTCHI_WEB_PORT?"),
      expect.stringContaining("chi does not use"),
    ]);
  });

  test("outrank the thinking level of a model, which outranks the file's", () => {
    const text = "thinking: {level: low}\nmodels: {a: {thinking: high}}";
    expect(load(text).config.models.a.thinking).toBe("high");
    const { config } = load(text, { SAMAGOTCHI_THINKING_LEVEL: "off" });
    expect(config.models.a.thinking ?? config.thinking.level).toBe("off");
  });

  test("each name one key", () => {
    const names = listFixedKeys(Config).map(({ path }) => path.join("_").toUpperCase());
    expect(new Set(names).size).toBe(names.length);
  });
});

test("the report shows no secret", () => {
  const { settings } = sourceWith(`
hosts:
  a: {url: "https://me:SECRET@S@example.com/v1?key=SECRET", api_key_env: sk-SECRET}
  b: {url: "http://example.com/v1", api_key_env: B_KEY}
webhooks: [{url: "https://example.com/services/SECRET", secret: SECRET}]
mcpServers: {gh: {args: [--token, SECRET], env: {A: SECRET}, headers: {B: SECRET}}}
bundles: {mcp: {servers: {gh: {env: {A: SECRET}}}}}
plugins: {p: {pin: SECRET}}
models: {"m@q4": {sampling: {temperature: 0.2}}}
`).report();
  expect(JSON.stringify(settings)).not.toContain("SECRET");
  expect(Object.fromEntries(settings.map(({ key, value }) => [key, value]))).toMatchObject({
    "hosts.a.url": "https://(hidden)@example.com/v1?(hidden)",
    "hosts.b.url": "http://example.com/v1",
    "hosts.b.api_key_env": "B_KEY",
    "mcpServers.gh": "(set)",
    "models.m@q4.sampling.temperature": "0.2",
  });
});

test("docs/config.md has every key, and its examples load cleanly", () => {
  const docs = readFileSync("docs/config.md", "utf8");
  const keys = listFixedKeys(Config).filter(({ path }) => !(path[0] in modelSections));
  expect(
    keys.map(({ path }) => path.join(".")).filter((key) => !docs.includes(`\`${key}\``)),
  ).toEqual([]);
  const examples = [...docs.matchAll(/```yaml\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, example] of examples) expect(load(example).warnings).toEqual([]);
});

describe("any input loads or is refused with a line", () => {
  const check = (text) => {
    try {
      listSettings(load(text));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      expect(error.message).toMatch(/^config\.yml:\d+: \P{Cc}+$/u);
    }
  };
  const words = [
    ...new Set(listFixedKeys(Config).flatMap(({ path }) => path)),
    "__proto__",
    "url",
    "api",
    "parent_continue",
  ];
  const options = { seed: 7, numRuns: 1500 };

  test("YAML fragments", () => {
    const marks = [
      "\n",
      "\n  ",
      ": ",
      ":",
      "- ",
      "&a ",
      "*a",
      "<<: ",
      "[",
      "]",
      "{",
      "}",
      ",",
      "'",
      '"',
      "? ",
      "|",
      "!x ",
      "!!binary ",
      "---",
      "%",
      "off",
      "1",
      "\0",
    ];
    const piece = fc.oneof(
      fc.constantFrom(...marks),
      fc.constantFrom(...marks),
      fc.constantFrom(...words),
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => check(pieces.join(""))),
      options,
    );
  });

  test("known keys with values of any kind", () => {
    const key = fc.constantFrom(...words);
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.dictionary(key, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 3 }),
    );
    const setting = fc.tuple(fc.constantFrom(...listFixedKeys(Config)), value);
    fc.assert(
      fc.property(setting, ([{ path }, leaf]) =>
        check(stringify(path.reduceRight((inner, name) => ({ [name]: inner }), leaf))),
      ),
      options,
    );
  });
});

test("a count of tokens may be in thousands or millions", () => {
  const { models } = load(
    "models: {m: {llm_context_budget_tokens: 64k, window_tokens: 1.5M}}",
  ).config;
  expect(models.m).toMatchObject({ llm_context_budget_tokens: 64_000, window_tokens: 1_500_000 });
});

test("a config that is a link stands too while its target is being saved", () => {
  onTestFinished(() => void vi.useRealTimers());
  const [source, dotfiles] = [sourceWith(undefined), tempFolder()];
  writeFileSync(`${dotfiles}/chi.yml`, "web: {port: 1}");
  symlinkSync(`${dotfiles}/chi.yml`, source.file);
  source.get();
  // Until the clock has moved, so that the link's own folder is the older.
  do renameSync(`${dotfiles}/${readdirSync(dotfiles)[0]}`, `${dotfiles}/${randomUUID()}`);
  while (statSync(dotfiles).ctimeMs < statSync(dirname(source.file)).ctimeMs + 3);
  vi.setSystemTime(statSync(dotfiles).ctimeMs + 999);
  expect(source.get().web.port).toBe(1);
});
