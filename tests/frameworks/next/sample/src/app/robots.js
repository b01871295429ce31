export default function describe() {
  return {};
}
