use std::fs;

use agentsmap_syntax::{Dialect, parse};
use expect_test::expect;

use crate::check;

/// The valid files in `grammar-cases`, many of which the grammar rejects.
pub fn cases() -> Vec<(String, Dialect)> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/grammar-cases")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let dialect = |extension| if extension == "tsx" { Dialect::Tsx } else { Dialect::TypeScript };
    paths
        .iter()
        .map(|path| {
            (fs::read_to_string(path).unwrap(), dialect(path.extension().unwrap().to_owned()))
        })
        .collect()
}

#[track_caller]
fn assert_whole(text: &str, dialect: Dialect) {
    let module = parse(text, dialect).module;
    assert!(module.exports.iter().any(|export| export.name == "tail"), "{text}");
    assert!(module.error.is_none() && !module.hides_exports, "{text}");
}

#[test]
fn every_case_keeps_its_export() {
    for (text, dialect) in cases() {
        assert_whole(&text, dialect);
    }
}

#[test]
fn all_cases_in_one_file() {
    let text: String = cases().into_iter().map(|(text, _)| text).collect();
    assert_whole(&text.repeat(3), Dialect::Tsx);
}

#[test]
fn a_repair_does_not_show_in_the_facts() {
    check(
        r#"
        import { Island } from "x";
        interface Item<in out T> {
          name: string
          in_stock: boolean
          in: A & B | C
          abstract?: "a&b"
          <U>(a: U): U
          load: import("./types").Load<T>[]
          map<in V>(): void
        }
        const page = <Island name="Q&A">Tom & Jerry's {process.env.in_use && import("./lazy")}</Island>;"#,
        expect![[r#"
            import Island = x#Island
            loads x ./lazy
            let page = ?
            type Item<T> = { name: string; in_stock: boolean; in: A & B | C; abstract?: "a&b"; <U>(a: U): U; load: import("./types").Load<T>[]; map<in V>(): void }
              {name: Keyword`string`, in_stock: Keyword`boolean`, in: any(all(A, B), C), abstract?: "a&b", load: list(./types#Load<T>), map: Function`<in V>() => void`}
            <Island name="Q&A"> in page
            env in_use Process
        "#]],
    );
}

#[test]
fn a_gap_is_not_blamed_for_a_mistake() {
    check(
        r"
        const a = <p>Q&A</p>;
        export function f() { const x = ; }",
        expect![[r#"
            export f
            let a = ?
            let f = fn f()
            error in line 2
        "#]],
    );
}
