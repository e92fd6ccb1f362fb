// A stdio server that speaks revision 2026-07-28 alone.
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createModernServer } from "./modern-tools.mjs";

serveStdio(createModernServer, { legacy: "reject" });
