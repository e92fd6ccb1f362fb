import { Chi } from "chi-sdk";
import { expect } from "vitest";
import { eventually } from "../support/chi.ts";
import { held, test } from "../support/fixtures.ts";

test.for(["SIGKILL", "SIGTERM"])(
  "a wait and both streams ride out %s of the server",
  async (way, { home, server, model }) => {
    const chi = new Chi({ baseUrl: server.url, token: server.token });
    const { id, cursor } = (await chi.create({ dir: home.dir })).session;
    const reply = held("Survived");
    model.queue(reply);
    const [seqs, states, changed] = [[], [], []];
    const stop = new AbortController();
    const following = Promise.all([
      (async () => {
        for await (const event of chi.events(id, { after: cursor, signal: stop.signal }))
          if ("seq" in event) seqs.push(event.seq);
      })(),
      (async () => {
        for await (const change of chi.changes({
          signal: stop.signal,
          onConnection: (state) => states.push(state),
        })) {
          changed.push(change.session?.title);
        }
      })(),
    ]);
    const asking = chi.ask(id, "Go");
    await eventually(() => model.requests.length && seqs.length && states.length);
    await server.stop(way);
    reply.finish();
    await home.serve([], server.port);
    expect(await asking).toMatchObject({ status: "answered", text: "Survived" });
    expect(model.requests).toHaveLength(1);

    await eventually(() => states.length === 3);
    const last = await chi.call("patch", "/v1/sessions/{id}", {
      path: { id },
      body: { title: "Later" },
    });
    await eventually(() => changed.includes("Later") && seqs.at(-1) === last.cursor);
    stop.abort();
    await following;
    expect(states).toEqual(["connected", "reconnecting", "connected"]);
    expect(seqs).toEqual(
      Array.from({ length: last.cursor - cursor }, (_, index) => cursor + index + 1),
    );
  },
);
