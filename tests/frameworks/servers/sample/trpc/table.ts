import { appRouter } from "./src/root";

const procedures = Object.entries(appRouter._def.procedures);
console.log(JSON.stringify(procedures.map(([name, it]) => `${it._def.type} ${name}`)));
