use expect_test::{Expect, expect};

use super::fixture::{Fixture, or_unknown};

fn check_output(files: &str, expected: &Expect) {
    let tools = Fixture::new(files).app().tools.into_iter();
    let rows: Vec<_> = tools.map(|it| format!("{}: {}", it.name, or_unknown(it.output))).collect();
    expected.assert_eq(&rows.join("\n"));
}

#[test]
fn output_is_the_returns_text_else_the_written_type() {
    check_output(
        "//- app/tools/a.ts
         export default { name: 'a', 
         /** @returns The order, or null. */
         handler(): Order {} };
         //- app/tools/b.ts
         export default { name: 'b', handler: async (): Promise<Order[]> => [] };
         //- app/tools/c.ts
         export default { name: 'c', handler: () => 1 };",
        &expect![[r#"
            a: The order, or null.
            b: Promise<Order[]>
            c: ?"#]],
    );
}

#[test]
fn output_follows_an_imported_handler() {
    check_output(
        "//- app/tools/a.ts
         import { handler } from '../lib/find';
         export default { name: 'a', handler };
         //- app/lib/find.ts
         /** @returns {Order} The order. */
         export function handler() {}",
        &expect!["a: The order."],
    );
}
