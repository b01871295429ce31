export default {
  appDirectory: "src",
  ignoredRouteFiles: ["**/*.draft.ts"],
  routes: async (defineRoutes) =>
    defineRoutes((route) => {
      route("staff", "extra/shell.tsx", () => {
        route("", "extra/home.tsx", { index: true });
        route(":user", "extra/user.tsx");
      });
      for (const kind of ["rss", "atom"]) route(`feed/${kind}`, "extra/feed.ts", { id: kind });
    }),
};
