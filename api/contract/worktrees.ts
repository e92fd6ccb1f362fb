import * as z from "zod";

export const Worktree = z
  .object({
    path: z.string().describe("The top of the worktree, on the server's machine."),
    branch: z.string().describe("The branch that was checked out when it was made."),
    base: z.string().describe("The id of the commit that the session's work starts from."),
    repository: z.string().describe("The top of the checkout that it was made from."),
  })
  .meta({ id: "Worktree", description: "A git worktree that chi made for a session." });
export type Worktree = z.infer<typeof Worktree>;

export const WorktreeRequest = z
  .strictObject({
    branch: z
      .string()
      .min(1)
      .max(200)
      .describe("A new branch, or one that is not checked out. By default `chi/` and a short id."),
    base: z.string().min(1).max(500).describe("Where a new branch starts; by default `HEAD`."),
    setup: z
      .string()
      .max(10_000)
      .describe("A command to run before the first turn, as a model's would be. Empty for none."),
  })
  .partial()
  .nullable()
  .meta({
    id: "WorktreeRequest",
    // Without it, a Go client sends null whenever the field is not set.
    "x-omitempty": true,
    description:
      "Work in a new git worktree of `dir`'s repository. `{}` takes the defaults, and null " +
      "turns off the config's `session.worktree`.",
  });
export type WorktreeRequest = z.infer<typeof WorktreeRequest>;
