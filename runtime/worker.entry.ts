import { loadChunk } from "./load-chunk.ts";

loadChunk("./worker.js");
