import { PROGRAMS } from "./chunk-format.ts";
import { loadChunk } from "./load-chunk.ts";

loadChunk(PROGRAMS.import);
