const router = require("express").Router();
router.post("/reset", (req, res) => res.end());
module.exports = router;
