import { loadPart, pinParts } from "./parts.ts";

pinParts();
loadPart("worker");
