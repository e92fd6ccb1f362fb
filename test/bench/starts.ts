import { get } from "node:http";
import { killAndWait } from "../support/chi.ts";
import { caller, inHome, median, ms, quantile, row, runBareNode, timed, times } from "./measure.ts";

export default function starts() {
  return inHome(async (home) => {
    const answered = async (args) => {
      const { stdout, stderr } = await home.run([...args, "-m", "hi", "--wait"]);
      if (stdout !== "pong\n") throw new Error(stderr);
    };
    // Bare node is run between the samples, since a machine's speed drifts.
    const report = async (name, sample) => {
      const bare = [];
      const both = async () => {
        bare.push(await runBareNode());
        return sample();
      };
      const took = await median(21, both, 2);
      row(name, ms(took), `${times(took, quantile(bare, 0.5))} bare node`);
    };

    await report("chi send --new --wait, with nothing running", async () => {
      await Promise.all(home.workerPids().map(killAndWait));
      return timed(() => answered(["send", "--new"]));
    });
    await report("chi send --new --wait, with a worker running", () =>
      timed(() => answered(["send", "--new"])),
    );
    await report("server start to healthy", async () => {
      let server;
      const took = await timed(async () => {
        server = await home.serve();
        await new Promise((healthy) =>
          get(`${server.url}/v1/health`, (response) => healthy(response.resume())),
        );
      });
      await server.stop();
      return took;
    });

    const server = await home.serve();
    await home.run(["remote", "add", "box", server.url, "--token-stdin"], { input: server.token });
    const { session } = await caller(server)("/v1/sessions?wait=60", {
      dir: home.dir,
      prompt: "hi",
    });
    await report("chi --remote N send ID --wait", () =>
      timed(() => answered(["--remote", "box", "send", session.id])),
    );
  });
}
