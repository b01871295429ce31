const app = require("express")();
app.get("/only-in-a-test", (req, res) => res.end());
app.listen(0);
