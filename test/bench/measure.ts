import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Home, type Served } from "../support/chi.ts";
import { startMockModel } from "../support/mock-model.ts";

export function quantile(values: number[], q: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(q * values.length) - 1];
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of `runs` samples, after `warmUps` that are left out. */
export async function median(
  runs: number,
  sample: () => Promise<number>,
  warmUps = 1,
): Promise<number> {
  const samples = [];
  for (let run = 0; run < warmUps + runs; run++) samples.push(await sample());
  return quantile(samples.slice(warmUps), 0.5);
}

export const runBareNode = (): Promise<number> =>
  timed(() => spawnSync(process.execPath, ["-e", "0"], { env: {} }));
export const bareNode = (): Promise<number> => median(15, runBareNode);

export const ms = (value: number): string => `${value.toFixed(value < 20 ? 1 : 0)} ms`;
export const times = (value: number, base: number): string => `${(value / base).toFixed(2)} ×`;

export function row(name: string, figure: string, note = ""): void {
  console.log(`${name.padEnd(62)} ${figure.padStart(10)}  ${note}`.trimEnd());
}

export function rssMiB(pids: number[]): number {
  const kib = (pid) =>
    Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s+(\d+)/)[1]);
  return Math.round(pids.reduce((sum, pid) => sum + kib(pid), 0) / 1024);
}

/** Does `work`, and returns the longest that `probe` took, of many tries meanwhile. */
export async function findLongestWait(probe: () => unknown, work: () => unknown): Promise<number> {
  let isOver = false;
  const working = timed(work).finally(() => {
    isOver = true;
  });

  let longest = 0;
  for (; !isOver; await sleep(5)) longest = Math.max(longest, await timed(probe));
  await working;
  return longest;
}

/** Plain fetch, as a user's program would. */
export function caller({ url, token }: Served) {
  return async (path: string, body?: object) => {
    const init = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(url + path, {
      ...init,
      headers: { authorization: `Bearer ${token}` },
    });
    const answer = await response.json();
    if (!response.ok || (answer.outcome && answer.outcome.text !== "pong"))
      throw new Error(JSON.stringify(answer));
    return answer;
  };
}

/** A home whose model answers at once and whose project is a git repository. Guardrails and syncs are as shipped. */
export async function inHome<T>(
  work: (home: Home, modelUrl: string) => Promise<T>,
  {
    reply = "pong",
    window,
  }: { reply?: Parameters<typeof startMockModel>[0]; window?: number } = {},
): Promise<T> {
  const model = await startMockModel(reply, { keepRequests: false, window });
  const home = new Home(model.url);
  // The bench's own fetch and model are run in first, so that their start-up is not counted as chi's time.
  const warmUp = { method: "POST", body: '{"messages":[]}' };
  for (let run = 0; run < 500; run++)
    await (await fetch(`${model.url}/chat/completions`, warmUp)).text();
  spawnSync("git", ["init", "-q", home.dir]);
  try {
    return await work(home, model.url);
  } finally {
    await home.close();
    await model.close();
  }
}
