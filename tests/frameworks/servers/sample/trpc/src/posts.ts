import { z } from "zod";
import { open, signedIn, withRole } from "./trpc";

const NewPost = z.object({ title: z.string() });
const remove = withRole("admin").input(z.string()).mutation(() => {});

export const posts = {
  all: open.query(() => []),
  create: signedIn.input(NewPost).mutation(() => {}),
  remove,
  drafts: { "by-author": signedIn.query(() => []) },
};
