import type { Env } from "../../base/env.ts";

const EDITORS = [
  ...["EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GH_EDITOR", "HGEDITOR"],
  ...["JJ_EDITOR", "SVN_EDITOR", "KUBE_EDITOR", "PSQL_EDITOR", "SUDO_EDITOR", "SYSTEMD_EDITOR"],
];
const PAGERS = [
  ...["PAGER", "GIT_PAGER", "GH_PAGER", "MANPAGER", "AWS_PAGER", "PSQL_PAGER", "BAT_PAGER"],
  ...["DELTA_PAGER", "SYSTEMD_PAGER"],
];

/**
 * What every command's environment is given, because nobody can answer an editor, a pager or a
 * prompt. A program's own variable wins over its config file, which the general ones do not.
 */
export const NON_INTERACTIVE_ENV: Env = {
  TERM: "dumb",
  ...Object.fromEntries(EDITORS.map((name) => [name, "true"])),
  ...Object.fromEntries(PAGERS.map((name) => [name, "cat"])),

  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  GH_PROMPT_DISABLED: "1",
  PIP_NO_INPUT: "1",
  DEBIAN_FRONTEND: "noninteractive",
};
