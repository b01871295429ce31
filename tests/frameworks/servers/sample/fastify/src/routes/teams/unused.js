// A folder's index is its only plugin.
export default async (app) => {
  app.get("/unused", async () => "");
};
