const { Router } = require("express");

// A layer forgets the path that it was mounted at.
const use = Router.prototype.use;
Router.prototype.use = function (...args) {
  const from = this.stack.length;
  use.apply(this, args);
  for (const layer of this.stack.slice(from)) layer.prefix = typeof args[0] === "string" ? args[0] : "";
  return this;
};

const walk = (router, prefix) =>
  router.stack.flatMap((layer) => {
    if (!layer.route) return layer.handle.stack ? walk(layer.handle, prefix + layer.prefix) : [];
    const urls = [layer.route.path].flat().map((path) => (prefix + path).replaceAll("//", "/"));
    return Object.keys(layer.route.methods).flatMap((method) => urls.map((url) => `${method.toUpperCase()} ${url}`));
  });
const spell = (it) => it.replace(/\*\w+/, "*").replace(/\{\/(:\w+)\}/, "/$1?").replace(/(?<! )\/$/, "");
console.log(JSON.stringify(walk(require("./server").router, "").map(spell)));
