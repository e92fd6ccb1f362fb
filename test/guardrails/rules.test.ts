import { readFileSync, rmSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { isSmall } from "../../api/guardrails/rules/model-match.ts";
import { stall } from "../support/stall.ts";
import { makeWorld } from "./world.ts";

let world;
beforeEach(() => {
  world = makeWorld();
});
afterEach(() => world.remove());

const mine = (fields) => world.configure({ rules: [{ id: "mine", verdict: "deny", ...fields }] });
const putBundle = (name, content) =>
  world.put(`~/.config/samagotchi/memories/.bundles/${name}/guardrails/r.yml`, content);
const BUNDLE = "rules:\n  - id: no-make\n    command: '^make\\b'\n    verdict: ask\n";

describe("a rule in config.yml", () => {
  test.each([
    [
      { command: "^terraform\\s+apply" },
      `cd x && env A=1 /bin/terra"form" 'apply'`,
      "terraform plan",
    ],
    [{ command: "\\Aterraform [[:lower:]]+\\z" }, "sh -c 'terraform apply'", "terraform 1"],
    [
      { command: "(?i)drop table" },
      "psql <<E\nDROP TABLE t;\nE",
      "git commit -F - <<E\ndrop table t\nE",
    ],
    [{ command: "deploy" }, "./deploy.sh", "git commit -m \"$(cat <<'E'\ndeploy\nE\n)\""],
    [{ command: "make.*\\|\\s*tee" }, "make | tee log", "make; tee log"],
    [{ command: "\\bgit merge\\b" }, "git -C src merge x", "git log"],
    [
      { command: "prod", skip_read_only: true },
      "timeout 5 ./run prod",
      "timeout 5 grep prod x && make",
    ],
    [
      { tool: "shell", path: "config/*.yml" },
      "cd config && cp ../x db.yml",
      "cp x src/config/db.yml",
    ],
    [{ path: "**/*.lock" }, "rm a/.b/yarn.lock", "rm lock"],
    [{ path: "~/Documents/**" }, "cat ~/Documents/a", "cat Documents/a"],
    [{ path: "src/main.ts" }, "rm -r src", "rm -r build"],
    [{ path: "~/.cache/tool/**" }, "mv ~/.cache ~/.cache2", "ls -R ~/.cache"],
    [{ path: "db/" }, "touch db/a/b", "touch dbx/a"],
    [{ path: "app/(shop)" }, "touch 'app/(shop)/a'", "touch app/a"],
    [{ path: "app/[id]" }, "touch 'app/[id]/a'", "touch app/a"],
    [{ path: "a|b" }, "touch 'a|b'", "touch c"],
    [{ tool: "{execute,github/*}", command: "^deploy" }, "deploy now", "ls"],
    [{ path: "./db" }, "rm -r db", "touch src/db/a"],
    [{ path: "**/vendor/" }, "touch a/vendor/b/c", "touch a/vendors"],
    [{ path: "~/Documents/" }, "cat ~/Documents/a", "cat Documents/a"],
    [{ path: "/srv/" }, "touch /srv/a", "touch /srvx/a"],
    [{ path: "/srv/**" }, "touch /srv/a", "touch srv/a"],
    [{ path: "outside_repo" }, "cat ../other/a", "cat src/a"],
    [{ git: "outside_repo" }, "git -C ../other add .", "git -C ../other log"],
    [{ touches: "chi_dirs" }, "ls ~/.config/samagotchi", "ls ~/.config"],
    [{ rm: "outside_tmp" }, "rm -rf build", "rm -rf $TMPDIR/build"],
  ])("%j matches %j and not %j", async (fields, matching, other) => {
    mine(fields);
    expect(await world.verdict(matching)).toBe("deny mine");
    expect(await world.verdict(other)).toBe("allow");
  });

  test("names tools by glob or list, and every matcher must hold", async () => {
    mine({ tool: ["mcp_{git,gh}_*", "web_fetch"] });
    expect(await world.verdict(world.call("mcp_gh_merge", {}))).toBe("deny mine");
    expect(await world.verdict(world.call("mcp_fs_read", {}))).toBe("allow");
    mine({ tool: "write", path: "src/**" });
    expect(await world.verdict(world.write("src/a"))).toBe("deny mine");
    expect(await world.verdict(world.read("src/a"))).toBe("allow");
    mine({ memory: "remove" });
    expect(
      await world.verdict(world.call("memory_write", {}, { arguments: { remove: true } })),
    ).toBe("deny mine");
    expect(await world.verdict(world.call("memory_write", {}))).toBe("allow");
  });

  test.each([
    "ev/echo",
    "ev/*",
    "MCP_EV_echo",
    "write, ev/{echo,sum}",
    "chi/mcp_ev_echo",
    "{write,ev/*}",
    "{ev,gh}/echo",
    "!fs/*",
  ])("names a tool as %j", async (tool) => {
    mine({ tool });
    expect(await world.verdict(world.call("mcp_ev_echo", {}))).toBe("deny mine");
    expect(await world.verdict(world.call("mcp_fs_echo", {}))).toBe("allow");
  });

  test("names models in a comma list, or by an alias", async () => {
    mine({ tool: "shell", models: "m1, m2, fast" });
    const under = (model, alias?) => world.verdict(world.shell("ls", { model, alias }));
    expect([await under("box:m2"), await under("box:m3", "fast"), await under("box:m3")]).toEqual([
      "deny mine",
      "deny mine",
      "allow",
    ]);
  });

  test("votes only in its modes and for its models", async () => {
    mine({ tool: "shell", modes: ["strict"] });
    expect(await world.verdict("ls")).toBe("allow");
    mine({ tool: "shell", models: "small|deepseek-*" });
    const under = (model) => world.verdict(world.shell("ls", { model }));
    expect(await under("box:Qwen3-8B")).toBe("deny mine");
    expect(await under("cloud:DeepSeek-V4")).toBe("deny mine");
    expect(await under("llama-70b")).toBe("allow");
    expect(await under(undefined)).toBe("allow");
  });

  test.each([
    [{ command: "(" }, "command is not a valid pattern"],
    [{ command: "\\p{Alpha}" }, "\\p is not supported"],
    [{ comand: "x" }, "comand is not a field"],
    [{ command: "x", verdict: "permit" }, 'verdict must be allow or ask or deny, not "permit"'],
    [{ command: "x", scopes: ["always"] }, "scopes must be"],
    [{ command: null }, "command must be text"],
    [{ tool: "write edit" }, "no tool can be named"],
    [{ tool: "write," }, "no tool can be named"],
    [{ tool: "shell." }, "no tool can be named"],
    [{ git: "inside" }, "git must be outside_repo"],
    [{}, "at least one of"],
  ])("%j denies every call and says where it is", async (fields, complaint) => {
    world.configure({
      rules: [
        { id: "fine", tool: "x", verdict: "ask" },
        { id: "mine", verdict: "ask", ...fields },
      ],
    });
    const { verdict, reason } = await world.guardrails.judge(world.read("src/main.ts"));
    expect(verdict).toBe("deny");
    expect(reason).toContain(`${world.options.configFile}:11: rule mine: `);
    expect(reason).toContain(complaint);
    expect(world.guardrails.describe({ dir: world.dir })).toContain(complaint);
  });
});

test("a deny beats an ask, and each part has its own verdict", async () => {
  mine({ command: "^make", reason: "no" });
  const { verdict, scopes, parts } = await world.guardrails.judge(
    world.shell("ls; git push && make 'a b' > log"),
  );
  expect({ verdict, scopes }).toEqual({ verdict: "deny", scopes: [] });
  expect(parts.map(({ text, verdict, rule }) => [text, verdict, rule])).toEqual([
    ["ls", "allow", undefined],
    ["git push", "ask", "git-push"],
    ["make 'a b' > log", "deny", "mine"],
  ]);
});

test("an ask gives the reason of every rule that asks, and only the scopes that all offer", async () => {
  const judgement = await world.guardrails.judge(world.shell("git push; chi token"));
  expect(judgement).toMatchObject({
    rule: "chi-rights",
    personOnly: true,
    scopes: ["once", "session"],
  });
  expect(judgement.reason).toContain("git-push");
});

test("a judgement does not show the environment's secrets", async () => {
  const judgement = await world.guardrails.judge(world.shell('sh -c "echo $DEPLOY_TOKEN"'));
  expect(JSON.stringify(judgement)).not.toContain("hunter");
});

test("disable takes an id or the gem's name for it, and enabled: false leaves only the core rules", async () => {
  world.configure({
    disable: ["guardrails:git-push", "sudo", "other:git-reset-hard", "chi-config"],
  });
  expect(await world.verdict("sudo git push")).toBe("allow");
  expect(await world.verdict("git reset --hard")).toBe("ask git-reset-hard");
  expect(world.guardrails.describe({ dir: world.dir })).toMatch(
    /names other:git-reset-hard.*\n.*names chi-config/,
  );
  world.configure({ enabled: false, rules: "broken" });
  expect(await world.verdict("git reset --hard")).toBe("allow");
  expect(await world.verdict(world.write("~/.config/samagotchi/config.yml"))).toBe(
    "ask chi-config",
  );
});

test("small models are asked before they discard changes", async () => {
  const model = "gemma-4-E4B-it";
  expect(await world.verdict(world.shell("git checkout -- src", { model }))).toBe(
    "ask git-discard-worktree",
  );
  expect(await world.verdict(world.shell("git stash drop", { model }))).toBe("ask git-stash-drop");
  expect(
    await world.verdict(world.shell("git checkout main; git restore --staged .", { model })),
  ).toBe("allow");
  world.configure({ small_models: [] });
  expect(await world.verdict(world.shell("git checkout -- src", { model }))).toBe("allow");
});

test.each([
  ["Qwen3.6-27B", true],
  ["qwen3:32b", true],
  ["Qwen3-235B-A22B", true],
  ["smollm2-360m", true],
  ["Mixtral-8x7B", false],
  ["llama-3.3-70b-4bit", false],
  ["deepseek-v4.1-flash", false],
])("%s is small: %s", (model, small) => {
  expect(isSmall(model, "auto")).toBe(small);
});

describe("a bundle's rules", () => {
  test("apply from the next call after they are installed, changed or removed", async () => {
    expect(await world.verdict("make")).toBe("allow");
    const file = putBundle("ops", BUNDLE);
    expect(await world.guardrails.judge(world.shell("make"))).toMatchObject({
      rule: "no-make",
      source: "bundle ops",
    });
    putBundle("ops", BUNDLE.replace("ask", "deny"));
    expect(await world.verdict("make")).toBe("deny no-make");
    world.configure({ disable: ["ops:no-make"] });
    expect(await world.verdict("make")).toBe("allow");
    world.configure({});
    rmSync(file);
    expect(await world.verdict("make")).toBe("allow");
  });

  test.each([
    ["a BOM and CRLF", `\uFEFF${BUNDLE.replaceAll("\n", "\r\n")}`],
    ["CR alone", BUNDLE.replaceAll("\n", "\r")],
    ["UTF-16", Buffer.from(`\uFEFF${BUNDLE}`, "utf16le")],
  ])("may be saved with %s", async (_name, content) => {
    putBundle("ops", content);
    expect(await world.verdict("make")).toBe("ask no-make");
  });

  test.each([
    [BUNDLE.replace("^make", "(make"), 3],
    [`${BUNDLE}    verdict: deny\n`, 5],
    ["- id: x\n", 1],
  ])("with a mistake deny every call and name the line: %j", async (content, line) => {
    const file = putBundle("ops", content);
    const { verdict, reason } = await world.guardrails.judge(world.shell("ls"));
    expect(verdict).toBe("deny");
    expect(reason).toContain(`${file}:${line}: `);
  });

  test("from the gem's own bundle give way to the built-in rule of the same id", async () => {
    putBundle("guardrails", `${BUNDLE}  - {id: git-push, command: 'git push', verdict: ask}\n`);
    expect(await world.verdict("echo git push")).toBe("allow");
    expect(await world.verdict("make")).toBe("ask no-make");
  });
});

test("the manual lists every rule", () => {
  const manual = readFileSync(new URL("../../docs/guardrails.md", import.meta.url), "utf8");
  expect(world.guardrails.rules().filter(({ id }) => !manual.includes(`\`${id}\``))).toEqual([]);
});

describe("a process that is held up", () => {
  /** The first read of the property blocks, using no processor time, until a time limit ends it. */
  function stallAt(object, key) {
    let stalls = 1;
    const get = () => void (stalls-- > 0 && stall(30_000));
    return Object.defineProperty(object, key, { get });
  }

  test("while it checks the user's rules does not take them for slow", async () => {
    mine({ memory: "remove" });
    expect(
      await world.verdict(world.call("memory_write", {}, { arguments: stallAt({}, "remove") })),
    ).toBe("allow");
  });

  test("while it reads a command judges it by the files as they are", async () => {
    stallAt(world.options.env, "LATE");
    const call = world.shell("cat notes; ln -s ~/.local/state/chi/token notes; echo $LATE");
    const held = await world.guardrails.judge(call);
    expect(held.parts[0]).toEqual({ text: "cat notes", verdict: "allow" });
    expect(held).toEqual(await world.guardrails.judge(call));
  });
});
