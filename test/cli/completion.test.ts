import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { Cli } from "../../cli/cli.ts";
import { createProgram } from "../../cli/program.ts";
import { lacks } from "../support/programs.ts";

const home = mkdtempSync(join(tmpdir(), "chi-completion-"));
afterAll(() => rmSync(home, { recursive: true }));
symlinkSync(resolve("dist/chi.cjs"), join(home, "chi"));
writeFileSync(join(home, "shot.png"), "");
mkdirSync(join(home, ".config/samagotchi"), { recursive: true });
writeFileSync(
  join(home, ".config/samagotchi/remotes.yml"),
  "remotes: { studio: { url: 'http://127.0.0.1:1' } }",
);

/** Types each line into a real interactive shell, presses Tab, and prints what the line became. */
const TYPIST = `
zmodload zsh/zpty
zpty shell "$1"
zpty -w shell "$2; echo REA''DY"
zpty -r shell seen '*READY*'
shift 2
for line; do
  zpty -w -n shell "$line"$'\\t\\C-aecho "GO""T" \\C-e "EN""D"\\r'
  zpty -r shell seen '*GOT chi * END*'
  print -r -- "\${\${seen##*GOT }%% END*}"
done
zpty -d shell`;

const CASES = {
  "chi sess": "chi sessions",
  "chi --remote studio sessions unar": "chi --remote studio sessions unarchive",
  "chi send --new --no-t": "chi send --new --no-tool",
  "chi send --thinking me": "chi send --thinking medium",
  "chi sessions list --scope=a": "chi sessions list --scope=all",
  "chi --remote st": "chi --remote studio",
  "chi send --image sho": "chi send --image shot.png",
};
// With no HISTFILE, a shell that is still exiting writes nothing into the folder that is being removed.
const env = { HOME: home, PATH: `${home}:${process.env.PATH}`, TERM: "dumb", HISTFILE: "" };
const options = { cwd: home, env, timeout: 100_000 };

test.for([
  ["bash --norc -i", 'eval "$(chi completion bash)"'],
  ["zsh -f -i", 'bindkey -e; autoload compinit; compinit -u -D; eval "$(chi completion zsh)"'],
])("Tab completes in %s", ([shell, setup], { skip }) => {
  if (lacks("zsh")) skip("zsh, which types the keys, is not installed");
  const lines = execFileSync(
    "zsh",
    ["-fc", TYPIST, "typist", shell, setup, ...Object.keys(CASES)],
    options,
  );
  expect(lines.toString().trim().split("\n")).toEqual(Object.values(CASES));
});

test("fish offers the same", ({ skip }) => {
  if (lacks("fish")) skip("fish is not installed");
  const script =
    "chi completion fish | source; for line in $argv; complete -C $line | cut -f1; end";
  const words = execFileSync("fish", ["-c", script, ...Object.keys(CASES)], options);
  expect(words.toString().trim().split("\n")).toEqual(
    Object.values(CASES).map((line) => line.split(" ").at(-1)),
  );
});

describe("help", () => {
  const listed = (command) => [
    command,
    ...command.commands.filter((sub) => sub.description()).flatMap(listed),
  ];

  test("every command has examples", () => {
    const without = listed(createProgram(new Cli({}))).filter((command) => {
      let help = "";
      command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
      return !help.includes("\nExamples:\n");
    });
    expect(without.map((command) => command.name())).toEqual([]);
  });
});
