const { Router } = require("express");

class AdminController {
  router = Router();

  constructor(services) {
    this.services = services;
    this.addRoutes();
  }

  addRoutes() {
    this.router.delete("/cache/:key", this.clear.bind(this));
  }

  clear(req, res) {
    res.json(this.services.cache.delete("/also-not-a-route"));
  }
}

module.exports = { AdminController };
