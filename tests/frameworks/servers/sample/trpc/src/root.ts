import { posts } from "./posts";
import { createRouter, mergeRouters, open } from "./trpc";

const counters = (start: number) => createRouter({ read: open.query(() => start) });
const live = { changes: open.subscription(async function* () {}) };

export const appRouter = mergeRouters(
  createRouter({ post: posts, ...live }),
  createRouter({ visits: counters(0), likes: counters(1) }),
);
export type AppRouter = typeof appRouter;
