import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../../support/fixtures.ts";

const line = (at, new_text, path = "f") => ({
  name: "edit",
  arguments: { path, start_line: at, end_line: at, new_text },
});
const text = (old_text, new_text) => ({
  name: "edit",
  arguments: { path: "f", old_text, new_text },
});

test("an edit by line numbers is refused only where an edit of the same step has moved them", async ({
  api,
  home,
  model,
}) => {
  symlinkSync("f", join(home.dir, "link"));
  for (const [steps, expected, refusals] of [
    [[[line(5, "x\ny"), line(7, "z")]], "1234xy678", 1],
    [[[text("5\n", ""), line(5, "z", "./f")]], "1234678", 1],
    [[[line(5, "x\ny", "link"), line(7, "z")]], "1234xy678", 1],
    [[[line(5, "x\ny"), line(7, "z", "link")]], "1234xy678", 1],
    [[[line(5, "5\n6"), line(6, "z")]], "123456678", 1],
    [[[line(5, "x\ny"), line(4, "z")]], "123zxy678", 0],
    [[[line(2, "x"), line(7, "z")]], "1x3456z8", 0],
    [[[line(1, "x\ny", "g"), line(7, "z")]], "123456z8", 0],
    [[[line(5, "x\ny")], [line(8, "z")]], "1234xy6z8", 0],
  ]) {
    for (const name of ["f", "g"]) home.write(name, "1\n2\n3\n4\n5\n6\n7\n8\n");
    model.queue(...steps.map((tool_calls) => ({ tool_calls })), "done");
    await api.ask(await api.create(), "go");
    const told = model.requests
      .at(-1)
      .messages.filter(({ content }) => content?.includes("moved those lines"));
    expect([home.read("f").replaceAll("\n", ""), told.length]).toEqual([expected, refusals]);
  }
});
