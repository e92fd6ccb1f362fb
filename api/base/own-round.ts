// Keeps many sessions that are ready at the same moment from holding up the event loop together.

const waiting: Array<() => void> = [];
let isRoundTaken = false;

/**
 * Lets one caller go on in each round of the event loop, in the order of the calls, so that sockets
 * are served in between. Await it before work that takes milliseconds, such as starting a process.
 */
export async function waitForOwnRound(): Promise<void> {
  if (isRoundTaken) return new Promise((resume) => waiting.push(resume));

  isRoundTaken = true;
  setImmediate(startNextRound);
}

function startNextRound(): void {
  const resume = waiting.shift();
  isRoundTaken = resume !== undefined;
  if (!resume) return;

  setImmediate(startNextRound);
  resume();
}
