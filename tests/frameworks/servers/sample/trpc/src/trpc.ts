import { initTRPC } from "@trpc/server";

const t = initTRPC.context<{ user?: string }>().create();
export const { router: createRouter, mergeRouters } = t;
export const open = t.procedure;
export const signedIn = open.use(({ next }) => next());
export const withRole = (_role: string) => signedIn.use(({ next }) => next());
