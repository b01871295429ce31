export default async (app) => {
  app.post("/", async () => "");
};
