import { createApp } from "./src/create";

const app = await (await createApp()).init();
const all = app.getHttpAdapter().getInstance().router.stack.flatMap((layer) => layer.route ?? []);
// Nest adds its own 404 for every method of a path that is excluded from the prefix.
const routes = all.filter((it) => it.stack.length === 1);
console.log(JSON.stringify(routes.map((it) => `${it.stack[0].method.toUpperCase()} ${it.path}`)));
