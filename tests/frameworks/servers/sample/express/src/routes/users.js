const { guarded } = require("../make");

const router = guarded();
const notes = guarded();
router.use("/:userId/notes", notes);
router.route("/").get((req, res) => res.end()).post((req, res) => res.end());
router.route("/:id").put((req, res) => res.end()).patch((req, res) => res.end());
notes.get("/", (req, res) => res.end());
module.exports = router;
