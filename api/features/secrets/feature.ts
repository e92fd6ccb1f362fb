import type { Feature, LiveSession } from "../../engine/feature.ts";

const WRITING_TOOLS = ["write", "edit"];

/**
 * The model is shown a mask in place of each of chi's secrets. If it wrote back a file as it had
 * read it, the mask would replace what may be the only copy of the secret.
 */
export function keepMaskedSecrets({ workspace }: LiveSession): Feature {
  return {
    reviewCall(_run, { name, arguments: args }) {
      if (!WRITING_TOOLS.includes(name)) return undefined;

      const text = JSON.stringify(args);
      if (!text.includes("[secret: ")) return undefined;

      const mask = workspace.secretMask.masks.find((each) => text.includes(each));
      if (!mask) return undefined;

      const reason =
        `${mask} is not in the file. It stands for a secret that you may not see. ` +
        "Use edit on the text around it, and leave it out";
      return { deny: { rule: "masked-secret", reason } };
    },
  };
}
