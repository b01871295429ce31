use expect_test::expect;

use crate::check;

#[test]
fn members() {
    check(
        r#"
        interface Props<T = string> extends Base<T>, ns.Other {
          /** Not in the text. */
          readonly a?: bigint // nor this
          "b-c": T[]
          pick<U>(
            item: U,
          ): void
          get size(): number
          set size(value)
          bare
        }
        type Open = { [key: string]: 1 } & { [K in Keys]: 1 };"#,
        expect![[r#"
            type Props<T: Keyword`string`> = Base<T> & ns.Other & { readonly a?: bigint; "b-c": T[]; pick<U>(item: U): void; get size(): number; set size(value); bare }
              all(Base<T>, ns.Other, {a?: Keyword`bigint`, b-c: list(T), pick: Function`<U>(item: U) => void`, size: Keyword`number`, bare: Keyword`any`})
            type Open = { [key: string]: 1 } & { [K in Keys]: 1 }
              all(open{}, open{})
        "#]],
    );
}

#[test]
fn unions_and_lists() {
    check(
        r#"
        type A =
          | "a"
          | (`b` | null)
          | undefined;
        type B = A & (B & C) & (D | E);
        type C = [a: A, b?: B, ...rest: C[]] | readonly D[] | (() => void) | keyof E;"#,
        expect![[r#"
            type A = "a" | (`b` | null) | undefined
              any("a", "b", Keyword`null`, Keyword`undefined`)
            type B = A & (B & C) & (D | E)
              all(A, B, C, any(D, E))
            type C = [a: A, b?: B, ...rest: C[]] | readonly D[] | (() => void) | keyof E
              any(list(A, B, list(C)), list(D), Function`(() => void)`, Other`keyof E`)
        "#]],
    );
}

#[test]
fn references_and_namespaces() {
    check(
        r#"
        type A = import("./a").B.C<string>;
        namespace Outer.Middle { export namespace Inner { export type T = a.b.C } }
        declare namespace Ambient { interface I {} }
        declare global { interface Window {} }"#,
        expect![[r#"
            let Outer = ?
            type A = import("./a").B.C<string>
              ./a#B.C<Keyword`string`>
            type Outer.Middle.Inner.T = a.b.C
              a.b.C
            type Ambient.I = {}
              {}
        "#]],
    );
}
