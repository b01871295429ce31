//! The short cuts by which imports are found give what a full reading gives.

use super::fixture::{Fixture, joined};

fn variables(fixture: &Fixture) -> String {
    joined(fixture.app().env.iter().map(|it| &it.name))
}

#[test]
fn an_import_counts_wherever_it_stands() {
    let body = "export function brew() {\n  return 1;\n}\n".repeat(20);
    for (start, end) in [
        ("import '../extra/keys';", ""),
        ("import {\n  key,\n} from\n  '../extra/keys';", ""),
        ("import a from 'a';", "export * from \"../extra/keys\";"),
        ("import a from 'a';", "function later() {\n  return import(\n    '../extra/keys');\n}"),
        ("import a from 'a';\nexport const b = {\n  c: require('../extra/keys'),\n};", ""),
        ("import '../extra/keys';\nconst text = `\nimport b from 'b'\n`;", ""),
    ] {
        let mut fixture = Fixture::next("//- app/page.tsx\n//- extra/keys.ts\nprocess.env.KEY;");
        fixture.write("lib/tea.ts", &format!("{start}\n{body}{end}"));
        assert_eq!(variables(&fixture), "KEY", "{start} {end}");
    }
}

#[test]
fn a_file_wins_over_a_folder_and_a_package_over_an_index() {
    let mut fixture = Fixture::next(
        "//- app/page.tsx\nimport '../extra/keys';\n//- extra/keys/index.ts\nprocess.env.INDEX;",
    );
    assert_eq!(variables(&fixture), "INDEX");
    fixture.write("extra/keys/main.ts", "process.env.MAIN;");
    fixture.write("extra/keys/package.json", r#"{ "main": "main.ts" }"#);
    assert_eq!(variables(&fixture), "MAIN");
    fixture.write("extra/keys.ts", "process.env.FILE;");
    assert_eq!(variables(&fixture), "FILE");
}

#[test]
fn a_wide_barrel_leads_to_each_of_its_names() {
    let mut fixture =
        Fixture::next("//- app/api/route.ts\nexport { a7 as GET, PUT, POST } from '../../lib';");
    let stars: String = (0..40).map(|at| format!("export * from './m{at}';\n")).collect();
    fixture.write("lib/index.ts", &stars);
    (0..40).for_each(|at| {
        fixture.write(&format!("lib/m{at}.ts"), &format!("export const a{at} = () => 1;"))
    });
    fixture.write("lib/m3.ts", "export * from './inner';");
    fixture.write(
        "lib/inner.ts",
        "export const PUT = withAuth(() => 1);\nfunction withAuth(a) { return a; }",
    );
    fixture.write(
        "lib/m30.ts",
        "export const POST = withAuth(() => 1);\nfunction withAuth(a) { return a; }",
    );
    let handlers = fixture.app().routes.remove(0).handlers;
    assert_eq!(joined(handlers.iter().map(|it| it.wrappers.len())), "0, 1, 1");
}
