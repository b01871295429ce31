type K = keyof readonly string[];
export const tail = 1;
