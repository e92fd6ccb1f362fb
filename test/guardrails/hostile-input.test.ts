import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { makeWorld } from "./world.ts";

const world = makeWorld({ mode: "strict" });
afterAll(world.remove);

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const RUNS = { seed: 7, numRuns: 400 };

test("any text gets a verdict", async () => {
  const token = fc.constantFrom(
    ..."git push rm -rf cd sh -c eval xargs find -exec env ln -s cp for in do done if then fi case esac f() constructor __proto__".split(
      " ",
    ),
    ..."; && || | & ( ) { } $( ` ' \" \\ $ $(( )) [[ ]] < > >> << <<< <( ~ .. / * ? [ , = x $x $@ {} # \n \0".split(
      " ",
    ),
    " ",
    "${",
  );
  const soup = fc.tuple(fc.array(token, { maxLength: 30, size: "max" }), fc.constantFrom("", " "));
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    soup.map(([tokens, gap]) => tokens.join(gap)),
    soup.map(([tokens]) => tokens.join(" ")),
  );
  await fc.assert(
    fc.asyncProperty(text, async (command) => {
      const { verdict, parts } = await world.guardrails.judge(world.shell(command));
      expect(verdict === "allow").toBe(parts.every((part) => part.verdict === "allow"));
    }),
    { ...RUNS, numRuns: 2000 },
  );
});

const nestings = fc.array(
  fc.constantFrom(
    (inner) => `sh -c ${quoted(inner)}`,
    (inner) => `eval ${quoted(inner)}`,
    (inner) => `env A=1 timeout 5 bash -ec ${quoted(inner)}`,
    (inner) => `bash <<< ${quoted(inner)}`,
    (inner) => `find src -exec sh -c ${quoted(inner)} \\;`,
    (inner) => `ls | xargs sh -c ${quoted(inner)}`,
    (inner) => `c=${quoted(inner)}; eval "$c"`,
    (inner) => `echo "$( ${inner} )"`,
    (inner) => `cat <( ${inner} )`,
    (inner) => `( ${inner} ) | cat`,
    (inner) => `true && { ${inner}; } 2> /dev/null`,
    (inner) => `if true; then ${inner}; fi`,
    (inner) => `for i in 1 2; do ${inner}; done`,
    (inner) => `case a in a) ${inner} ;; esac`,
  ),
  { maxLength: 5 },
);

test("nesting neither hides a command nor makes a harmless one ask", async () => {
  await fc.assert(
    fc.asyncProperty(nestings, async (layers) => {
      const nest = (command) => layers.reduce((inner, layer) => layer(inner), command);
      expect(await world.verdict(nest("git push"))).toBe("ask git-push");
      expect(await world.verdict(nest("git status"))).toBe("allow");
    }),
    RUNS,
  );
});

test("quoting letters does not hide a command", async () => {
  const style = fc.constantFrom(
    (letter) => letter,
    (letter) => `\\${letter}`,
    (letter) => `'${letter}'`,
    (letter) => `"${letter}"`,
    (letter) => `${letter}""`,
    (letter) => `${letter}\\\n`,
    (letter) => `$'\\x${letter.charCodeAt(0).toString(16)}'`,
  );
  await fc.assert(
    fc.asyncProperty(fc.array(style, { minLength: 8, maxLength: 8 }), async (styles) => {
      const command = [..."git push"]
        .map((letter, at) => (letter === " " ? letter : styles[at](letter)))
        .join("");
      expect(await world.verdict(command)).toBe("ask git-push");
    }),
    RUNS,
  );
});

test.each([
  ["substitutions", `${"$(".repeat(5000)}ls${")".repeat(5000)}`],
  ["subshells", `${"( ".repeat(5000)}ls${" )".repeat(5000)}`],
  ["wrappers", `${"env ".repeat(2000)}ls`],
  ["evals", `${"eval ".repeat(500)}ls`],
  ["a long chain", "true; ".repeat(30_000)],
  ["sheer length", `echo ${"x".repeat(2_000_000)}`],
  ["loops in loops", `${"for i in a b c d; do ".repeat(20)}true${"; done".repeat(20)}`],
  ["a doubling variable", `a=xx; ${"a=$a$a; ".repeat(60)}$a`],
  ["multiplying braces", "{a,b}".repeat(60)],
  ["endless recursion", "f() { f; f; }; f"],
])("too much of %s asks", async (_kind, command) => {
  expect(await world.verdict(command)).toBe("ask unclear-command");
});

test("a large file written by a heredoc asks nothing", async () => {
  expect(
    await world.verdict(`cat > data.txt <<'E'\n${"some $(text) {a,b} sudo\n".repeat(20_000)}E`),
  ).toBe("allow");
});

test("a pattern that backtracks for ever is cut short, and the rules that it kept from voting do not go unheard", async () => {
  const slow = { id: "slow", command: "(a+)+$", verdict: "ask" };
  const call = world.shell(`echo ${"a".repeat(80)}!`);
  world.configure({ rules: [slow] });
  expect(await world.guardrails.judge(call)).toMatchObject({
    verdict: "ask",
    rule: "slow",
    scopes: ["once"],
  });
  world.configure({ rules: [slow, { id: "no", command: "echo", verdict: "deny" }] });
  expect(await world.verdict(call)).toBe("deny slow");
  expect(await world.verdict("ls")).toBe("allow");
});
