use expect_test::{Expect, expect};

use super::fixture::{Fixture, joined, or_unknown};

fn check_routes(files: &str, expected: &Expect) {
    let fixture = Fixture::new(files);
    let rows = fixture
        .app()
        .routes
        .into_iter()
        .map(|it| format!("{} {}", it.url, or_unknown(it.methods.map(joined))));
    fixture.check(rows, expected);
}

#[test]
fn methods_come_from_each_form_of_export() {
    check_routes(
        "//- app/routes/api/tea.ts
         export async function GET() {}
         export const POST = () => {}, PUT = wrap(POST);
         export const { DELETE, mend: PATCH } = handlers();
         function head() {}
         export { head as HEAD, head as 'OPTIONS' };",
        &expect!["/api/tea GET, POST, PUT, DELETE, PATCH, OPTIONS, HEAD"],
    );
}

#[test]
fn methods_follow_re_exports() {
    check_routes(
        "//- app/routes/api/tea.ts
         export * from '../../lib/tea';
         export { brew as POST } from '../../lib/tea.js';
         //- app/lib/tea.ts
         export function brew() {}
         export const GET = brew, PUT = brew;",
        &expect!["/api/tea GET, POST, PUT"],
    );
}

#[test]
fn only_functions_are_methods() {
    check_routes(
        "//- app/routes/api/tea.ts
         // export function PATCH() {}
         export type PUT = string;
         export const POST = 'no', GET = () => 'export function HEAD() {}';",
        &expect!["/api/tea GET"],
    );
}

#[test]
fn a_star_export_of_a_package_is_unknown() {
    check_routes(
        "//- app/routes/api/tea.ts
         export * from 'kettle';",
        &expect!["/api/tea ?"],
    );
}

#[test]
fn import_cycles_end() {
    check_routes(
        "//- app/routes/api/tea.ts
         export * from '../../lib/a';
         //- app/lib/a.ts
         export * from './b';
         export function GET() {}
         //- app/lib/b.ts
         export * from './a';
         export function PUT() {}",
        &expect!["/api/tea GET, PUT"],
    );
}

#[test]
fn urls_come_from_paths() {
    check_routes(
        "//- app/routes/index/[id]/index.tsx
         export default function Item() {}
         //- app/routes/_docs/[...rest].tsx
         export default function Docs() {}
         //- app/routes/_layout.tsx
         //- app/routes/home.test.tsx",
        &expect![[r#"
            /:id GET
            /_docs/* GET"#]],
    );
}
