const express = require("express");
const bare = () => express.Router({ mergeParams: true });
const signedIn = (req, res, next) => next();
exports.guarded = () => bare().use(signedIn);
