// Preloaded into a worker: while the file $KILL_FLAG exists, it dies between writing the draft of
// the second file that it restores and putting that in place.
const fs = require("node:fs");

const { renameSync } = fs;
let restored = 0;

fs.renameSync = (from, to) => {
  const isArmed = String(from).endsWith(".chi-restore.tmp") && fs.existsSync(process.env.KILL_FLAG);
  if (isArmed && ++restored === 2) {
    fs.rmSync(process.env.KILL_FLAG);
    process.kill(process.pid, "SIGKILL");
  }
  return renameSync(from, to);
};
