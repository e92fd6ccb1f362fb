#!/usr/bin/env node
import { PROGRAMS } from "./chunk-format.ts";
import { loadChunk } from "./load-chunk.ts";

loadChunk(PROGRAMS.cli);
