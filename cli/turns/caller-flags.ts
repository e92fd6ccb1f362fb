// The flags with which a program shapes its session: its instructions and its own tools.
import type { CreateSessionRequest } from "chi-sdk";
import { Option } from "commander";
import { Failure } from "../failure.ts";
import { readJsonFile, readTextFile } from "../io/user-file.ts";

export interface CallerFlags {
  instructions?: string;
  clientTools?: string;
}

type CallerFields = Pick<CreateSessionRequest, "instructions" | "client_tools">;

export function callerOptions(): Option[] {
  return [
    new Option("--instructions <file>", "add this text to its system prompt"),
    new Option("--client-tools <file>", "a JSON list of tools that you run with `chi answer`"),
  ];
}

/** Reads the files on this machine, wherever the session will run. */
export function readCallerFields({ instructions, clientTools }: CallerFlags): CallerFields {
  return {
    instructions: instructions === undefined ? undefined : readInstructions(instructions),
    client_tools: clientTools === undefined ? undefined : readClientTools(clientTools),
  };
}

function readInstructions(path: string): string {
  return readTextFile(path, "the instructions").replaceAll("\r\n", "\n").trim();
}

/** The server checks each tool. */
function readClientTools(path: string): CallerFields["client_tools"] {
  const tools = readJsonFile(path, "the list of client tools");
  if (Array.isArray(tools)) return tools;

  const example = '[{"name": "…", "description": "…", "parameters": {"type": "object"}}]';
  throw new Failure(`The list of client tools, ${path}, must be a JSON array: ${example}.`);
}
