// The V8 flags of a process that runs for long: a server or a worker.

type Flag = { tuned: string; usual: string };

function numberFlag(name: string, tuned: number, usual: number): Flag {
  return { tuned: `--${name}=${tuned}`, usual: `--${name}=${usual}` };
}

function enabledFlag(name: string): Flag {
  return { tuned: `--${name}`, usual: `--no-${name}` };
}

function disabledFlag(name: string): Flag {
  return { tuned: `--no-${name}`, usual: `--${name}` };
}

/**
 * A larger heap for young objects would cost up to 45 MiB a process, and optimising undici's
 * WebAssembly parser 35 MiB. Neither makes a turn faster.
 */
const SMALL_HEAP = [
  numberFlag("semi-space-growth-factor", 1, 2),
  disabledFlag("wasm-tier-up"),
  disabledFlag("wasm-dynamic-tiering"),
];

/**
 * Most of a turn's code runs once a turn. It gains from leaving the interpreter at its first call,
 * while optimising it would cost more than it saves. Later versions of V8 lack these flags.
 */
const NODE_20_TIERING = [
  numberFlag("interrupt-budget-for-feedback-allocation", 1, 940),
  numberFlag("interrupt-budget-factor-for-feedback-allocation", 1, 8),
  numberFlag("interrupt-budget", 200_000, 67_584),
  disabledFlag("baseline-batch-compilation"),
];

/** An idle process collects its garbage twice. The second time costs as much, and frees 3 MiB. */
const NODE_20_IDLING = [enabledFlag("memory-reducer-single-gc")];

const NODE_20_FLAGS = [...NODE_20_TIERING, ...NODE_20_IDLING];
const FLAGS = [...SMALL_HEAP, ...(process.versions.node.startsWith("20.") ? NODE_20_FLAGS : [])];
const TUNED_FLAGS = FLAGS.map(({ tuned }) => tuned).join(" ");
const USUAL_FLAGS = FLAGS.map(({ usual }) => usual).join(" ");
let isTuned = false;

export function tuneEngine(): void {
  isTuned = true;
  setFlags(TUNED_FLAGS);
}

/** V8 ignores bytecode that was made under other flags, also that of Node's own modules. */
export function withUsualFlags<Result>(load: () => Result): Result {
  setFlags(USUAL_FLAGS);
  try {
    return load();
  } finally {
    setFlags(TUNED_FLAGS);
  }
}

function setFlags(flags: string): void {
  if (isTuned) require("node:v8").setFlagsFromString(flags);
}
