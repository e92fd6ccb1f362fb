import { loadChunk } from "./load-chunk.ts";

loadChunk("./import.js");
