import * as z from "zod";

export const Worktree = z
  .object({
    path: z.string().describe("The top of the worktree, on the server's machine."),
    branch: z.string().describe("The branch that was checked out when it was made."),
    base: z.string().describe("The id of the commit that the session's work starts from."),
    repository: z.string().describe("The main checkout of the repository that it belongs to."),
  })
  .meta({ id: "Worktree", description: "A git worktree that chi made for a session." });
export type Worktree = z.infer<typeof Worktree>;
