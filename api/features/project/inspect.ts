// A project's whole set-up, as `chi self` shows it and as `chi trust` approves it.
import { sha256Hex } from "../../base/hash.ts";
import type { ProjectResource, ProjectTrust } from "../../contract/project.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Sender } from "../../contract/sender.ts";
import { mayApprove } from "../../session/permissions.ts";
import { TrustStore } from "../../store/trust-store.ts";
import { loadInstructions } from "../instructions/instruction-files.ts";
import type { ProjectContext } from "../shared/project-file.ts";
import { loadSkills } from "../skills/load-skills.ts";
import { identifyProject } from "./folders.ts";
import { loadMcpFile } from "./mcp-file.ts";
import { SetupReader } from "./setup-reader.ts";

const SECRET_NAME = /(key|token|secret|password|authorization)$/i;
const DIGEST_LENGTH = 16;

interface Inspection {
  items: ProjectResource[];
  trust: ProjectTrust;
  /** What trusting it would store. */
  trustKeys: string[];
}

/** Reads all that a new session would. It runs nothing. `window` is the model's, in tokens. */
export async function inspectProject(
  context: ProjectContext,
  window = Infinity,
): Promise<Inspection> {
  const reader = new SetupReader(context);
  await loadInstructions(reader, window);
  await loadSkills(reader);
  const mcp = await loadMcpFile(reader);

  const outsideFiles = [...reader.outsideFiles];
  const trustKeys = mcp ? [mcp.trustKey, ...outsideFiles] : outsideFiles;
  const hash = sha256Hex(JSON.stringify(trustKeys));

  const trust: ProjectTrust = {
    project: identifyProject(context),
    trusted: trustKeys.every((key) => reader.isTrusted(key)),
    digest: hash.slice(0, DIGEST_LENGTH),
    mcp_file: mcp?.path,
    mcp_servers: Object.entries(mcp?.servers ?? {}).map(([name, entry]) => ({
      name,
      entry: JSON.stringify(entry, hideSecret),
    })),
    outside_files: outsideFiles,
  };
  return { items: reader.items, trust, trustKeys };
}

/**
 * Trusts a project with what it asks for now. Refuses another agent, and a `digest` that is not the
 * current one. What a trusted outside file imports in turn is asked for afterwards.
 */
export async function trustProject(
  context: ProjectContext,
  by: Sender,
  digest: string | undefined,
): Promise<ProjectTrust> {
  if (by.parent || !mayApprove(by)) {
    const detail = "Only a person with the scope approve may trust a project. Ask one to.";
    throw new Refusal("forbidden", detail);
  }

  const { trust, trustKeys } = await inspectProject(context);
  if (digest !== undefined && digest !== trust.digest) {
    const detail = "That is not the digest of what the project asks for now. Look at it again.";
    throw new Refusal("conflict", detail);
  }

  if (!trust.trusted) {
    await new TrustStore(context.config.paths.state).add(trust.project, trustKeys);
  }
  return { ...trust, trusted: true };
}

/** A value that names a variable stays, since the person must see which one would be sent. */
function hideSecret(key: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  return SECRET_NAME.test(key) && !value.includes("${") ? "(hidden)" : value;
}
