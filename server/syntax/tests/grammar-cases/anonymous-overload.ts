export default function (a: string): void;
export default function (a: unknown) {}
export const tail = 1;
