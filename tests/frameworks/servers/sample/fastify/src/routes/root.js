export default async (app) => {
  app.get("/about", async () => "");
};
