type A = [symbol: string, new: 1]; type F = (await: A) => void;
export const tail = 1;
