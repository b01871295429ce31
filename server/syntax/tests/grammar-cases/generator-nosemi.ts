class A {
  a = 1
  *g() {}
}
export const tail = 1;
