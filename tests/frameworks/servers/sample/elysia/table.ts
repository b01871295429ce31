import { app } from "./src/app";

await app.modules;
console.log(JSON.stringify(app.routes.map((it) => `${it.method} ${it.path}`)));
