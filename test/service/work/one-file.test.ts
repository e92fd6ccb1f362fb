import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import { repositoryWith } from "../../support/folders.ts";

test("one file's diff can be read, even past the cut", async ({ api, home, model }) => {
  const id = await api.create({ dir: repositoryWith({ "readme.md": "Hello\n" }) });
  const command = "seq 300000 > big.txt; echo star > 'z*.txt'; echo last > zz.txt";
  model.queue(calls("execute", { command }), "Done.");
  const { turn_id } = await api.ask(id, "Write");

  for (const route of [`/v1/sessions/${id}/diff`, `/v1/sessions/${id}/turns/${turn_id}/diff`]) {
    expect((await api.get(route)).truncated).toBe(true);

    const { files, patch, truncated } = await api.get(`${route}?path=z*.txt`);
    expect([files.map(({ path }) => path), truncated]).toEqual([["z*.txt"], false]);
    expect(patch.match(/^\+\w+/gm)).toEqual(["+star"]);
    expect(await api.get(`${route}?path=../x`)).toMatchObject({ files: [], patch: "" });
  }

  const { stdout } = await home.run(["sessions", "diff", id, "--all", "--path", "zz.txt"]);
  expect(stdout.match(/^\+\w+/gm)).toEqual(["+last"]);
});
