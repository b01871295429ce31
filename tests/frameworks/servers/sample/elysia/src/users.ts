import { Elysia } from "elysia";

export const auth = new Elysia({ name: "auth" }).derive(({ headers }) => ({ token: headers.token }));
export const profile = (path: string) => (app: Elysia) => app.get(path, "text").post(`${path}/avatar`, () => "");
