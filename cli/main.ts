import { run } from "./run.ts";

// An open stdin or a kept-alive socket would otherwise hold the process after the command is done.
run(process.argv.slice(2), process.env).then((code) => process.exit(code));
