import { once } from "node:events";
import { createServer } from "node:net";

// Below the ports that Linux and macOS hand out by themselves, with a range for each of vitest's workers.
const RANGE = 1000;
const FIRST = 20_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % 12) * RANGE;
let taken = process.pid * 37;

/** A port that nothing else in this run is given, so that a server can leave it and come back, or it can stay closed. */
export async function ownPort(): Promise<number> {
  for (let tries = 0; tries < RANGE; tries++) {
    const port = FIRST + (taken++ % RANGE);
    const probe = createServer().listen(port, "127.0.0.1");
    try {
      await once(probe, "listening");
      await once(probe.close(), "close");
      return port;
    } catch (error) {
      if (error.code !== "EADDRINUSE") throw error;
    }
  }
  throw new Error(`All ports from ${FIRST} to ${FIRST + RANGE - 1} are in use.`);
}

/** An address at which nothing listens. */
export const closedPort = async (): Promise<string> => `http://127.0.0.1:${await ownPort()}`;
