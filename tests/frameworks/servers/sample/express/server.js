const http = require("node:http");
const createApp = require("./src/app");

const app = createApp({ services: { cache: new Map() } });
if (require.main === module) http.createServer(app).listen(process.env.PORT ?? 3000);
module.exports = app;
