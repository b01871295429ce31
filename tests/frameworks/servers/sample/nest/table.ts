import { createApp } from "./src/create";

const app = await (await createApp()).init();
const routes = app.getHttpAdapter().getInstance().router.stack.flatMap((layer) => layer.route ?? []);
console.log(JSON.stringify(routes.map((it) => `${it.stack[0].method.toUpperCase()} ${it.path}`)));
