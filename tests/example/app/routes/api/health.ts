function alive() {
  return new Response("ok");
}

export { alive as GET, alive as HEAD };
