export default abstract class {}
export const tail = 1;
