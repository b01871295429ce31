module.exports = (app, base) => {
  app.get(base, (req, res) => res.end()).head(base + "/quiet", (req, res) => res.end());
};
