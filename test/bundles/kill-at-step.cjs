// Preloaded into chi: kills the process just before its change to a file number KILL_AT_STEP, or to the path KILL_AT_PATH.
const fs = require("node:fs");

let steps = 0;
for (const name of [
  "copyFileSync",
  "mkdirSync",
  "renameSync",
  "rmSync",
  "rmdirSync",
  "writeFileSync",
]) {
  const original = fs[name];
  fs[name] = (...args) => {
    const changes = name !== "mkdirSync" || !fs.existsSync(args[0]);
    const isStep = changes && ++steps === Number(process.env.KILL_AT_STEP);
    if (isStep || (name === "renameSync" && args[1] === process.env.KILL_AT_PATH)) {
      // Neither call is atomic, so the worst moment is the one when the file is there and still empty.
      if (name === "writeFileSync" || name === "copyFileSync")
        fs.closeSync(fs.openSync(args[name === "copyFileSync" ? 1 : 0], "w"));
      process.kill(process.pid, "SIGKILL");
    }
    return original(...args);
  };
}
