import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { makeWorld } from "./world.ts";

const table = readFileSync(new URL("commands.txt", import.meta.url), "utf8")
  .split(/^\[(?=[a-z][\w -]+\]$)/m)
  .slice(1)
  .map((section) => {
    const [heading, ...lines] = section.trim().split("\n");
    return {
      heading: heading.slice(0, -1),
      commands: lines.map((line) => line.replaceAll("⏎", "\n")),
    };
  });

describe.each(["auto", "strict"])("in %s mode", (mode) => {
  const world = makeWorld({ mode });
  afterAll(world.remove);

  test.each(table)("$heading", async ({ heading, commands }) => {
    const asksNothing = heading === "allow" || (heading.startsWith("strict ") && mode === "auto");
    const expected = asksNothing ? "allow" : `ask ${heading.replace("strict ", "")}`;
    const wrong = [];
    for (const command of commands) {
      const verdict = await world.verdict(command);
      if (verdict !== expected) wrong.push(`${command} → ${verdict}`);
    }
    expect(wrong).toEqual([]);
  });
});

test("the table has at least 150 commands on each side", () => {
  const [allowed, ...asked] = table;
  expect(allowed.commands.length).toBeGreaterThanOrEqual(150);
  expect(asked.flatMap(({ commands }) => commands).length).toBeGreaterThanOrEqual(150);
});
