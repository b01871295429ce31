exports.API = process.env.API_PREFIX || "/api";
exports.VERSIONS = Object.freeze(["v1", "v2"]);
