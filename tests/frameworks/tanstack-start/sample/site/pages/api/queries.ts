export const teas = [];
