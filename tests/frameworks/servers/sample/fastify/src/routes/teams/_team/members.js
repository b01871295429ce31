export default async (app) => {
  app.get("/members", async () => "");
};
