import { expect } from "vitest";
import { editTool } from "../../api/tools/edit.ts";
import { readTool } from "../../api/tools/read.ts";
import { test } from "./workspace.ts";

const plot = { "image/png": "iVBOR".repeat(20_000), "text/plain": ["<Figure>"] };
const save = (source) =>
  JSON.stringify(
    {
      cells: [
        { cell_type: "markdown", source: "# Sales" },
        {
          cell_type: "code",
          execution_count: 4,
          outputs: [
            { output_type: "display_data", data: plot },
            { output_type: "error", traceback: ["\x1b[31mKeyError\x1b[0m: 'q'"] },
          ],
          source,
        },
      ],
      scale: 1,
    },
    null,
    1,
  ).replace('"scale": 1', '"scale": 1.0');
const NOTEBOOK = save(['df = load("a")\n', "df.plot()"]);

test.for([NOTEBOOK, `\ufeff${NOTEBOOK.replaceAll("\n", "\r\n")}`])(
  "a notebook is read as its cells (%#)",
  async (content, { ws }) => {
    ws.put("n.ipynb", content);

    expect((await ws.call(readTool, { path: "n.ipynb" })).text.split("\n")).toEqual([
      "[Cell 1: markdown]",
      "# Sales",
      "[Cell 2: code, run 4]",
      'df = load("a")',
      "df.plot()",
      "[Output; not shown: image/png]",
      "<Figure>",
      "[Output]",
      "KeyError: 'q'",
      "",
    ]);
  },
);

test.for([
  [
    'load("a")\ndf.plot()',
    'load("b\\n")\nx = 1\nshow()',
    ['df = load("b\\n")\n', "x = 1\n", "show()"],
  ],
  ['load(\\"a\\")', 'load(\\"b\\")', ['df = load("b")\n', "df.plot()"]],
])("an edit of %j changes only that", async ([old_text, new_text, source], { ws }) => {
  ws.put("n.ipynb", NOTEBOOK);
  await ws.call(editTool, { path: "n.ipynb", old_text, new_text });
  expect(ws.get("n.ipynb")).toBe(save(source));
});

test("an edit that would break a notebook is refused, and a broken one is read as text", async ({
  ws,
}) => {
  ws.put("n.ipynb", NOTEBOOK);
  const edit = ws.call(editTool, { path: "n.ipynb", start_line: 4, end_line: 4, new_text: "x" });
  await expect(edit).rejects.toThrow("no valid notebook");

  ws.put("n.ipynb", '{"cells": [\n');
  expect((await ws.call(readTool, { path: "n.ipynb" })).text).toBe('{"cells": [\n');
});
