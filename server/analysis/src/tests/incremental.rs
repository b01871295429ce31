use expect_test::{Expect, expect};

use super::fixture::{Fixture, joined};

const APP: &str = "
    //- AGENTS.md
    # Shop
    //- app/routes/api/tea.ts
    import { price } from '../../lib/price';
    export function GET() { return price + 1; }
    //- app/lib/price.ts
    export const price = process.env.PRICE;
    //- app/islands/Cart.tsx
    export default function Cart(props: { count: number }) { return <p>cart</p>; }";
const TEA: &str = "app/routes/api/tea.ts";

fn check_edit(edit: impl FnOnce(&mut Fixture), expected: &Expect) {
    let mut fixture = Fixture::new(APP);
    let renders = |fixture: &Fixture| {
        fixture.db.plan();
        fixture.db.report();
        fixture.take_executed().iter().filter(|query| *query == "render").count()
    };
    assert_eq!(renders(&fixture), 1);
    fixture.take_parsed();
    edit(&mut fixture);
    let renders = renders(&fixture);
    expected.assert_eq(&format!("rendered {renders}, parsed [{}]", joined(fixture.take_parsed())));
}

#[test]
fn an_edit_in_a_body_renders_nothing() {
    check_edit(
        |it| it.replace(TEA, "+ 1", "* tax(2)"),
        &expect!["rendered 0, parsed [tea.ts, tea.ts]"],
    );
}

#[test]
fn a_comment_renders_nothing() {
    check_edit(
        |it| it.replace(TEA, "export", "// Hot.\nexport"),
        &expect!["rendered 0, parsed [tea.ts, tea.ts]"],
    );
}

#[test]
fn moved_code_renders_nothing() {
    check_edit(
        |it| it.replace("app/lib/price.ts", "export", "const tax = 2;\n\nexport"),
        &expect!["rendered 0, parsed [price.ts]"],
    );
}

#[test]
fn an_unrelated_file_renders_nothing() {
    check_edit(
        |it| it.write("app/lib/tax.ts", "export const tax = 2;"),
        &expect!["rendered 0, parsed []"],
    );
}

#[test]
fn prose_renders_nothing() {
    check_edit(|it| it.replace("AGENTS.md", "Shop", "Tea shop"), &expect!["rendered 0, parsed []"]);
}

#[test]
fn a_changed_fact_renders_once() {
    check_edit(|it| it.replace(TEA, "GET", "PUT"), &expect!["rendered 1, parsed [tea.ts, tea.ts]"]);
    check_edit(
        |it| it.replace("app/islands/Cart.tsx", "number", "string"),
        &expect!["rendered 1, parsed [Cart.tsx]"],
    );
    check_edit(
        |it| it.write("app/routes/a/b.tsx", "export default () => <p />;"),
        &expect!["rendered 1, parsed [b.tsx]"],
    );
}

#[test]
fn equal_bytes_run_no_query() {
    let mut fixture = Fixture::new(APP);
    fixture.db.report();
    fixture.take_executed();
    fixture.replace(TEA, "GET", "GET");
    fixture.db.report();
    assert_eq!(joined(fixture.take_executed()), "");
}
