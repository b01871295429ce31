use expect_test::{Expect, expect};

use super::fixture::{Fixture, joined, or_unknown};

fn check_islands(files: &str, expected: &Expect) {
    let fixture = Fixture::new(files);
    let rows = fixture.app().islands.into_iter().map(|it| {
        let props = it.props.map(|props| {
            joined(props.into_iter().map(|prop| {
                format!(
                    "{}{}: {}",
                    prop.name,
                    if prop.optional { "?" } else { "" },
                    or_unknown(prop.r#type)
                )
            }))
        });
        format!("{}({}) [{}]", it.name, or_unknown(props), joined(it.used_by))
    });
    fixture.check(rows, expected);
}

#[test]
fn props_come_from_local_types() {
    check_islands(
        "//- app/islands/Inline.tsx
         export default ({ a }: { a: number; b?: 'x' | 'y' }) => null;
         //- app/islands/Extends.tsx
         interface Base { a?: string | number }
         interface Props extends Base { a: string; b: boolean }
         export default function Extends(props: Props) {}
         //- app/islands/shop/Both.tsx
         type Props = Omit<{ a: 1; b: 2 }, 'b'> & Partial<{ c: 3 }>;
         export default function Both(props: Readonly<Props>) {}
         //- app/islands/Bare.tsx
         export default function Bare() {}",
        &expect![[r#"
            Bare() []
            Extends(a: string, b: boolean) []
            Inline(a: number, b?: 'x' | 'y') []
            shop-Both(a: 1, c?: 3) []"#]],
    );
}

#[test]
fn the_narrower_side_of_an_intersection_stands() {
    check_islands(
        "//- app/islands/Both.tsx
         export default (props: { a: string; b: 'x' } & { a?: string | number; b: string }) => null;",
        &expect!["Both(a: string, b: 'x') []"],
    );
}

#[test]
fn props_follow_imports_and_tsconfig_paths() {
    check_islands(
        r#"//- tsconfig.json
         { "extends": "not-installed", "compilerOptions": { "paths": { "@/*": ["./app/*"] } } }
         //- app/islands/Cart.tsx
         import type { CartProps as Props } from '@/types';
         export default function Cart(props: Props) {}
         //- app/types/index.ts
         export type * from './cart';
         //- app/types/cart.ts
         export interface CartProps { items: string[] }"#,
        &expect!["Cart(items: string[]) []"],
    );
}

#[test]
fn props_come_through_reacts_wrappers() {
    check_islands(
        "//- app/islands/Fc.tsx
         const Fc: React.FC<{ a: 1 }> = ({ a }) => null;
         export default Fc;
         //- app/islands/Memo.tsx
         import { memo } from 'react';
         function Memo(props: { b: 2 }) {}
         export default memo(Memo);
         //- app/islands/Ref.tsx
         import React from 'react';
         export default React.memo(React.forwardRef<HTMLElement, { c: 3 }>((props, ref) => null));",
        &expect![[r#"
            Fc(a: 1) []
            Memo(b: 2) []
            Ref(c: 3) []"#]],
    );
}

#[test]
fn type_parameters_are_filled_in() {
    check_islands(
        "//- app/islands/List.tsx
         interface Props<T, U = T[]> { items: T[]; picked: U }
         export default function List(props: Props<string | number>) {}
         //- app/islands/Keys.tsx
         type Props<Item> = { row: { Item: Item }; other: Shop.Item };
         export default function Keys(props: Props<string>) {}",
        &expect![[r#"
            Keys(row: { Item: string }, other: Shop.Item) []
            List(items: (string | number)[], picked: (string | number)[]) []"#]],
    );
}

#[test]
fn what_cannot_be_told_is_unknown() {
    check_islands(
        "//- app/islands/Package.tsx
         import type { Base } from 'ui';
         export default function Package(props: Base & { a: 1 }) {}
         //- app/islands/Untyped.tsx
         export default function Untyped({ a }) {}
         //- app/islands/Union.tsx
         export default function Union(props: { a: 1 } | { b: 2 }) {}
         //- app/islands/Cycle.tsx
         type A = B; type B = A & { a: 1 };
         export default function Cycle(props: A) {}",
        &expect![[r#"
            Cycle(?) []
            Package(?) []
            Union(?) []
            Untyped(a: ?) []"#]],
    );
}

#[test]
fn pages_use_islands_through_components() {
    check_islands(
        "//- app/islands/Cart.tsx
         export default function Cart() {}
         //- app/parts/header.tsx
         import { Island } from 'patties/render';
         export const Header = () => <Island name='Cart' />;
         //- app/routes/index.tsx
         import { Header } from '../parts/header';
         export default () => <Header />;
         //- app/routes/about.tsx
         export default () => <p>Cart</p>;",
        &expect!["Cart() [app/parts/header.tsx, app/routes/index.tsx]"],
    );
}
