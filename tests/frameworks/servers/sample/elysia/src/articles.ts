import { Elysia, t } from "elysia";

const signedIn = () => {};

export const articles = new Elysia({ prefix: "/articles" })
  .get("/:slug?", () => "", { params: t.Object({ slug: t.Optional(t.String()) }) })
  .guard({ beforeHandle: signedIn }, (app) =>
    app
      .put("/:slug", () => "")
      .group("/:slug/comments", { detail: {} }, (comments) => comments.delete("/:id", () => "")),
  );
