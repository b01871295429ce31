declare module "x" {
  global {
    interface A {}
  }
}
export const tail = 1;
