import { build } from "./src/app.js";

const routes = [];
const note = ({ method, url }) => routes.push(...[method].flat().map((it) => `${it} ${url}`));
await (await build((app) => app.addHook("onRoute", note))).ready();
console.log(JSON.stringify(routes));
