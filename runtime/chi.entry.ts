#!/usr/bin/env node
import { loadPart, pinParts } from "./parts.ts";

pinParts();
loadPart("cli");
