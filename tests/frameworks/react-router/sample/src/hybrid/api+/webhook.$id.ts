export async function action() {}
