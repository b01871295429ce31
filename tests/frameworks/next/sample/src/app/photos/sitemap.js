export const generateSitemaps = () => [{ id: 0 }];
export default function list() {
  return [];
}
