export const generateImageMetadata = () => [{ id: "a" }];
export default function image() {
  return new Response();
}
