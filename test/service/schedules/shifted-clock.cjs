// Loaded with --require. It moves the process's clock by the milliseconds in the file CLOCK_SHIFT,
// and leaves its timers alone, as setting the machine's clock does.
const { readFileSync } = require("node:fs");

const RealDate = Date;
const now = () => RealDate.now() + Number(readFileSync(process.env.CLOCK_SHIFT, "utf8"));

globalThis.Date = new Proxy(RealDate, {
  construct: (_, args) => (args.length > 0 ? new RealDate(...args) : new RealDate(now())),
  get: (target, name) => (name === "now" ? now : target[name]),
});
