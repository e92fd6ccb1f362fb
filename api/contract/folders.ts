import * as z from "zod";

const folderExample = { name: "app", path: "/srv/app", repository: true };

export const Folder = z
  .object({
    name: z.string(),
    path: z.string().describe("What a new session takes as `dir`."),
    repository: z.boolean().describe("Whether it is the top of a git repository."),
  })
  .meta({ id: "Folder", example: folderExample });
export type Folder = z.infer<typeof Folder>;

export const FolderList = z
  .object({
    path: z.string().optional().describe("The folder that was listed, with its links resolved."),
    parent: z.string().optional().describe("The folder above it, if the caller may work there."),
    items: z.array(Folder),
    next_page_token: z.string().nullable().describe("Null on the last page."),
  })
  .meta({
    id: "FolderList",
    example: { path: "/srv", parent: "/", items: [folderExample], next_page_token: null },
  });
export type FolderList = z.infer<typeof FolderList>;
