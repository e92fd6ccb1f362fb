import { expect, test } from "vitest";
import { loadConfig } from "../../api/config/load.ts";
import { getAvailability, resolveSessionToolkit } from "../../api/features/toolkits/toolkit.ts";

const load = (text, env = {}) => loadConfig(text, "config.yml", env);

test.each([
  ["execute: {on_timeout: task}", "execute: {on_timeout: background}"],
  ["server: {open_timeout: 0, read_timeout: 0}", ""],
  ["default: {max_tokens: 0}", ""],
  ["image: {max_side: 0, max_bytes: 0, max_per_request: 0}", ""],
  ["llm_context: {budget_tokens: off}", ""],
  ["context: {window_tokens: 0}", ""],
  ["models: {q3.5: {window_tokens: 0, llm_context_budget_tokens: off}}", "models: {q3.5: {}}"],
  ["memories: false", ""],
  [
    "hosts: {a: {api: anthropic, auth: x-api-key}}",
    "hosts: {a: {api: anthropic, auth: x_api_key}}",
  ],
  ["append_system_prompt: CLAUDE.md", "append_system_prompt: [CLAUDE.md]"],
  ["append_system_prompt: ~/my rules", "append_system_prompt: [~/my rules]"],
  ["append_system_prompt: /etc/my rules", "append_system_prompt: [/etc/my rules]"],
  ["recap: {host_ref: box, model: 'q3:8b'}", "recap: {model: 'box:q3:8b'}"],
  ["recap: {host: box, model: 'box:q3'}", "recap: {model: 'box:q3'}"],
])("the gem's %j means %j", (written, meant) => {
  const { config, warnings } = load(written);
  expect(config).toEqual(load(meant).config);
  expect(warnings).toEqual([]);
});

test.each(["Be brief.", "Follow STYLE.md", "Terse", "/no_think", "/no_think Be brief."])(
  "append_system_prompt: %s is text",
  (text) => {
    expect(load(`append_system_prompt: ${text}`).config.append_system_prompt).toBe(text);
  },
);

test.each([
  ["web: {host: lan}", "write this machine's address"],
  ["recap: {base_url: 'http://box:1/v1', model: small}", "write HOST:MODEL"],
  ["web: {working_set: false}", "chi does not use"],
  ["web: {push: {enabled: false}}", "chi does not use"],
  ["guardrails: {system_one: {mode: audit}}", "chi does not use"],
  ["toolkit: {suggest: {mode: on}}", "chi does not use"],
  ["memory: {read_max_chars: 0}", "chi does not use"],
  ["tmux: {enabled: true}", "chi does not use"],
])("the gem's %j changes nothing, with a warning", (text, warning) => {
  const { config, warnings } = load(text);
  expect(config).toEqual(load("").config);
  expect(warnings).toContainEqual(expect.stringContaining(warning));
});

const reach = (text, toolkit, tool) =>
  getAvailability(resolveSessionToolkit(load(text).config, { toolkit }), tool);

test("a config may name the gem's toolkits, and its own of the same name wins", () => {
  const text = "toolkit: {default: coordinator, child: coding, kits: {look: {base: review}}}";
  expect(reach(text, undefined, { name: "delegate" })).toBe("offered");
  expect(reach(text, "coding", { name: "memory_write" })).toBe("removed");
  expect(["read", "execute"].map((name) => reach(text, "look", { name }))).toEqual([
    "offered",
    "removed",
  ]);
  expect(
    reach("toolkit: {child: coding, kits: {coding: {}}}", "coding", { name: "memory_write" }),
  ).toBe("offered");
});

test("a kit reaches only the MCP servers in its groups, or in its base's", () => {
  const text = `
bundles: {mcp: {servers: {chrome: {command: [a]}, db1: {command: [b]}}}}
toolkit:
  kits:
    none: {base: lean, groups: []}
    heir: {base: none}
    data: {base: none, groups: DB*}
`;
  const reached = (kit) =>
    ["chrome", "db1"].filter(
      (group) =>
        reach(text, kit, { name: `mcp_${group}_go`, found: { group, name: "go" } }) !== "removed",
    );
  expect(["lean", "none", "heir", "data"].map(reached)).toEqual([
    ["chrome", "db1"],
    [],
    [],
    ["db1"],
  ]);
});
