export default function image() {
  return new Response();
}
