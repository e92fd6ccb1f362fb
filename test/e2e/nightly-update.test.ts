// Runs the guide in docs/schedules.md as it is written, with real npm and a registry of the test's own.
import { execFile, execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { serve, setClock, show } from "../service/schedules/rig.ts";
import { createRepository } from "../service/worktrees/rig.ts";
import { CHI, eventually } from "../support/chi.ts";
import { calls, test } from "../support/fixtures.ts";
import { commitAll, git } from "../support/folders.ts";
import { lacks } from "../support/programs.ts";
import { lacksSandbox, startServer } from "../support/sandbox.ts";

const STEPS = [...readFileSync("docs/schedules.md", "utf8").matchAll(/^```sh\n(.*?)^```$/gms)];

/** Serves the package `greet`, in the versions that have been published. */
async function startRegistry(home) {
  const tarballs = new Map<string, Buffer>();

  const { host } = await startServer(({ url }, response) => {
    if (url !== "/greet") return response.end(tarballs.get(url.slice(1, -".tgz".length)));

    const versions = [...tarballs.keys()].map((version) => {
      return [
        version,
        { name: "greet", version, dist: { tarball: `http://${host}/${version}.tgz` } },
      ];
    });
    const tags = { latest: versions.at(-1)[0] };
    response.setHeader("content-type", "application/json").setHeader("cache-control", "no-store");
    response.end(
      JSON.stringify({ name: "greet", "dist-tags": tags, versions: Object.fromEntries(versions) }),
    );
  });

  function publish(version) {
    home.write("../source/package/package.json", JSON.stringify({ name: "greet", version }));
    home.write("../source/package/index.js", "");
    tarballs.set(version, execFileSync("tar", ["-czC", join(home.root, "source"), "package"]));
  }
  return { host, publish };
}

test.skipIf(lacksSandbox || lacks("jq"))(
  "the guide leads to a nightly update, made in a sandbox, on a branch to pull",
  { timeout: 300_000 },
  async ({ home, model }) => {
    const script = `#!/bin/sh\nexec '${process.execPath}' '${CHI}' "$@"\n`;
    chmodSync(home.write("../bin/chi", script), 0o755);

    async function type(code) {
      const env = { ...home.env, PATH: `${home.root}/bin:${home.env.PATH}`, TZ: "UTC" };
      const typed = `exec </dev/null\n${code.replace("registry.npmjs.org", "127.0.0.1")}`;
      return (await promisify(execFile)("bash", ["-ec", typed], { cwd: home.dir, env })).stdout;
    }

    const registry = await startRegistry(home);
    registry.publish("1.0.0");
    createRepository(home, {
      "package.json":
        '{"name":"app","scripts":{"test":"node -r greet -e 0"},"dependencies":{"greet":"^1.0.0"}}',
      ".npmrc": `registry=http://${registry.host}\naudit=false\nupdate-notifier=false\n`,
      ".gitignore": "node_modules\n",
    });
    await type("npm install --package-lock-only");
    commitAll(home.dir);

    const command = `touch ${home.dir}/escaped; npm update && git commit -am "Update greet"`;
    model.respond(({ messages }) =>
      messages.at(-1).role === "tool" ? "Done." : calls("execute", { command }),
    );

    const [doctor, start, add, tryNow, look, pull] = STEPS.map(([, code]) => code);
    setClock(home, "2027-01-10T18:00:00Z");
    await type(doctor);
    expect(start).toBe("chi serve\n");
    const api = await serve(home);

    expect(await type(add)).toContain("Mon 2027-01-11 03:00");
    expect(await type(tryNow)).toBe("Done.\n");

    registry.publish("1.1.0");
    setClock(home, "2027-01-11T03:00:00Z");
    await eventually(
      async () => {
        const { last_run } = await show(api, "deps");
        return last_run.number === 2 && last_run.ended_at;
      },
      "the night's run",
      200_000,
    );

    expect(await type(look)).toMatch(/^2 +Mon 2027-01-11 03:00.* succeeded/m);
    expect(await type(pull)).toContain("package-lock.json");

    expect(git(home.dir, "show", "deps-update")).toMatch(/Update greet.*\+ +"version": "1.1.0"/s);
    expect(git(home.dir, "status", "--porcelain")).toBe("");
    expect(git(home.dir, "worktree", "list").trim().split("\n")).toHaveLength(2);
  },
);
