import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isParent } from "../../cli/cli.ts";
import {
  escapeForTerminal,
  formatJsonLine,
  formatShellCommand,
  formatTsvLine,
  toOneLine,
} from "../../cli/io/escape.ts";
import { composeMessage } from "../../cli/io/stdin.ts";
import { parseBaseUrl } from "../../cli/remotes/remote.ts";
import { parseRemotes, withRemote } from "../../cli/remotes/remotes-yaml.ts";
import { resolveOption } from "../../cli/turns/question.ts";
import { lacks } from "../support/programs.ts";

const HOSTILE = "a\x1b]0;x\x07\rb\x9b2J\u202e\tc\nd\\";

test("control characters are shown, never obeyed", () => {
  expect(escapeForTerminal(HOSTILE)).toBe("a\\u001b]0;x\\u0007\\u000db\\u009b2J\\u202e\tc\nd\\");
  expect(toOneLine(HOSTILE)).toBe("a\\u001b]0;x\\u0007 b\\u009b2J\\u202e c d\\");
  expect(formatTsvLine([HOSTILE, "e"])).toBe(
    "a\\u001b]0;x\\u0007\\rb\\u009b2J\\u202e\\tc\\nd\\\\\te",
  );
  expect(formatJsonLine(HOSTILE)).toMatch(/^[ -~]+$/);
  expect(JSON.parse(formatJsonLine(HOSTILE))).toBe(HOSTILE);
  expect(escapeForTerminal("é 日本 👩‍💻\r\n")).toBe("é 日本 👩‍💻\n");
});

test.for(["bash", "zsh", "fish"])(
  "%s reads a printed command back as its words",
  (shell, { skip }) => {
    if (lacks(shell)) skip(`${shell} is not installed`);
    const words = [
      "plain",
      "",
      "a b",
      "it's",
      "$(echo x)",
      "`echo x`",
      "a\\",
      "\\'",
      "*",
      "~",
      "=ls",
      "#",
      "%self",
      "a\nb",
    ];
    const printed = execFileSync(shell, ["-c", formatShellCommand(["printf", "%s\\0", ...words])], {
      encoding: "utf8",
    });
    expect(printed.split("\0").slice(0, -1)).toEqual(words);
  },
);

test.each([
  ["a\n\n b", "why?", "> a\n>\n>  b\n\nwhy?"],
  ["a", " ", "a"],
  ["", "why?", "why?"],
])("stdin %j and -m %j make %j", (piped, typed, message) =>
  expect(composeMessage(piped, typed)).toBe(message),
);

test.each([
  [{}, true, false],
  [{}, false, true],
  [{ CLAUDECODE: "1" }, true, true],
  [{ AI_AGENT: "x" }, true, true],
  [{ CODEX_THREAD_ID: "x" }, true, true],
  [{ SAMAGOTCHI_PARENT_SESSION: "x" }, true, true],
  [{ AI_AGENT: "" }, true, false],
])("with %j and a terminal %s, parent is %s", (env, terminal, parent) =>
  expect(isParent(env, terminal)).toBe(parent),
);

test.each([
  ["1", "2"],
  ["2", "Deny"],
  ["30", "30"],
  ["deny", "Deny"],
  ["0", "0"],
  ["other", "other"],
])("--option %s is the label %s", (choice, label) =>
  expect(resolveOption(choice, ["2", "Deny", "30"])).toBe(label),
);

test.each([
  ["box", "http://box:4567"],
  ["Box.lan:80", "http://box.lan"],
  ["[::1]", "http://[::1]:4567"],
  [" HTTPS://box/chi/ ", "https://box/chi"],
  ["ftp://box", undefined],
  ["http://me:secret@box", undefined],
  ["http://box:4567/?token=secret", undefined],
  ["box:99999", undefined],
  ["", undefined],
])("the address %j is %s", (given, url) => expect(parseBaseUrl(given)).toBe(url));

test("names and tokens in remotes.yml are read as they are written, and addresses are checked", () => {
  const spellings = new Map([
    ["a #b", "a"],
    ["'q'", "q"],
  ]);
  const word = fc.oneof(
    fc.stringMatching(/^\w[\w-]{0,7}$/),
    fc.constantFrom("null", "007", "1e3", "true", "a #b", "'q'"),
  );
  const urls = new Map([
    ["http://box:4567", "http://box:4567"],
    ["https://a.b/chi", "https://a.b/chi"],
    ["http://Box:80", "http://box"],
    ["http://a:99999", undefined],
    ["http://a/", "http://a"],
  ]);
  const read = (text) => spellings.get(text) ?? text;

  const property = fc.property(word, fc.constantFrom(...urls.keys()), word, (name, url, token) => {
    const text = `---\nremotes:\n  ${name}:\n    url: ${url}\n    token: ${token}\n`;
    const parse = () => parseRemotes(text, "remotes.yml");

    // The comment takes the colon with it.
    if (name === "a #b") return void expect(parse).toThrow("remotes.yml, line");
    if (!urls.get(url)) return void expect(parse).toThrow("needs a url");

    const expectedToken = /^(null|Null|NULL)$/.test(token) ? undefined : read(token);
    expect(parse()).toEqual([{ name: read(name), url: urls.get(url), token: expectedToken }]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a remotes file that the gem wrote is read in order, and a name may not come twice", () => {
  const entry = (name) => `  ${name}:\n    url: http://box:4567\n    token: t\n`;
  const parse = (...names) => parseRemotes(`---\nremotes:\n${names.map(entry).join("")}`, "f");

  expect(parse("b", "a").map(({ name }) => name)).toEqual(["b", "a"]);
  expect(() => parse("a", "a")).toThrow("unique");
});

test("what `remote add` writes is read back, and comments are kept", () => {
  const box = { url: "http://box:4567", token: "chi_ab12" };
  const written = withRemote("", "f", "box", box);
  expect(parseRemotes(written, "f")).toEqual([{ name: "box", ...box }]);
  const edited = withRemote(`# mine\n${written}`, "f", "2", box);
  expect(withRemote(edited, "f", "2")).toBe(`# mine\n${written}`);
  expect(withRemote(withRemote(written, "f", "box"), "f", "box", box)).toBe(written);
});

test("a remotes file that was typed or pasted reads like a clean one", () => {
  const text = "# mine\nRemotes:\n\n  007:\n    URL:\u00a0box/ # office\n    token: 1e3\n";
  expect(parseRemotes(text, "f")).toEqual([{ name: "007", url: "http://box:4567", token: "1e3" }]);
});

test.each([
  ["box:\n  url: http://box\n", 'f, line 1: expected "remotes:"'],
  ["remotes:\n  box: http://box\n", "f, line 2: the remote box needs"],
  [
    "remotes:\n  box:\n    url: http://box\n    tokn: secret\n",
    "f, line 4: a remote takes url, token, ca",
  ],
  ["remotes:\n  box:\n    url: http://box\n    token: secret: x\n", "f, line 4: "],
])("a mistake in %j is placed, without showing the token", (text, start) => {
  expect(() => parseRemotes(text, "f")).toThrow(start);
  expect(() => parseRemotes(text, "f")).not.toThrow("secret");
});
