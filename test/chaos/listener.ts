import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { createParser } from "eventsource-parser";
import { Dice } from "./dice.ts";
import type { World } from "./world.ts";

/** Follows a session as a browser would: from its start, and after each break from the last id that it saw. */
export async function listen(world: World, id: string): Promise<void> {
  const dice = new Dice(`${world.seed} listener ${Object.keys(world.evidence.streams).length}`);
  const seen = [];
  world.evidence.streams[id] = seen;
  let lastId = "0";
  while (!world.over) {
    const { url, token } = dice.pick(world.servers);
    const parser = createParser({
      onEvent(event) {
        if (event.id === undefined) return;
        lastId = event.id;
        seen.push(JSON.parse(event.data));
      },
    });
    const headers = { authorization: `Bearer ${token}`, "last-event-id": lastId };
    await new Promise((closed) => {
      const request = get(
        `${url}/v1/sessions/${id}/events`,
        { headers, agent: false },
        (response) => {
          // A server with no descriptors left answers 503, and every client then tries again.
          if (![200, 503].includes(response.statusCode))
            world.evidence.surprises.push(`${id}'s stream gave ${response.statusCode}`);
          response.setEncoding("utf8").on("data", parser.feed).on("error", closed);
        },
      );
      request.on("error", closed).on("close", closed);
    });
    await sleep(50 + dice.below(300));
  }
}
