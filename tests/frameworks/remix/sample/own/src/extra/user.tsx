export default function Page() {
  return null;
}
export const action = () => null;
