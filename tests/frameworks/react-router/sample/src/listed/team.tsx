export default function Page() {
  return null;
}

export async function action() {}
