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

#[test]
fn an_sdk_tool_has_the_name_that_the_model_sees() {
    let fixture = Fixture::new(
        "//- package.json
         { \"dependencies\": { \"next\": \"16\" } }
         //- lib/tools.ts
         import * as ai from 'ai';
         export const weatherTool = ai.tool({ description: 'Looks out' });
         export const search = (session) => ai.tool({ description: 'Finds' });
         export const spare = ai.tool({ description: 'Waits' });
         //- app/api/chat/route.ts
         import { streamText } from 'ai';
         import { search, weatherTool } from '../../../lib/tools';
         export const POST = () => streamText({ tools: { weather: weatherTool, find: search(1) } });",
    );
    let names: Vec<String> = fixture.app().tools.into_iter().map(|tool| tool.name).collect();
    assert_eq!(names, ["find", "spare", "weather"]);
}
