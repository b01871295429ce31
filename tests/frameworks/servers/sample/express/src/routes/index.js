const users = require("./users");
const orders = require("./orders");

module.exports = (services) => [
  { path: "/users", router: users },
  { path: "/orders", router: orders(services) },
];
