//! Code that is kept from the parser must cost no fact.

use agentsmap_syntax::{Dialect, Directive, ExprKind, Module, parse};

const INERT: &str = "function total(rows) {\n  return rows.length;\n}\n";

/// A first column inside a body makes the whole file get parsed.
fn skimmed_and_whole(source: &str) -> [Module; 2] {
    [source.to_owned(), source.replace("\n  ", "\n")].map(|text| parse(&text, Dialect::Tsx).module)
}

fn names(module: &Module) -> Vec<&str> {
    module.bindings.iter().map(|binding| binding.name.as_str()).collect()
}

#[test]
fn a_private_function_is_left_out_only_if_nothing_can_name_it() {
    let source =
        format!("{INERT}export function GET() {{\n  return Response.json(total([]));\n}}\n");
    let [skimmed, whole] = skimmed_and_whole(&source);
    assert_eq!((names(&skimmed), names(&whole)), (vec!["GET"], vec!["total", "GET"]));

    for user in ["export { total };", "export default total;", "export const a = [total];"] {
        assert!(
            names(&parse(&format!("{INERT}{user}"), Dialect::Tsx).module).contains(&"total"),
            "{user}"
        );
    }
    assert_eq!(names(&parse(&format!("export\n{INERT}"), Dialect::Tsx).module), ["total"]);
}

#[test]
fn a_sum_is_left_out() {
    let source = "function total(rows) {\n  return rows.reduce((sum, row) => sum + row, 0);\n}\n";
    let [skimmed, whole] = skimmed_and_whole(source);
    assert_eq!((names(&skimmed), names(&whole)), (vec![], vec!["total"]));
}

#[test]
fn a_body_with_a_fact_is_parsed() {
    for body in [
        "return process.env.KETTLE;",
        "return <Card />;",
        "return import('./late');",
        "list.push('b');",
        "return { name: 'brew' };",
        "return list(request);",
        "const chain = list();\n  return chain;",
        "return list.reduce(apply, { basePath: '/a' });",
        "return list.reduce((config, plugin) => plugin(config, 1), options);",
    ] {
        let source = format!(
            "import Card from './Card';\nconst list = ['a'];\nexport function f(request) {{\n  {body}\n}}\n"
        );
        let [skimmed, whole] = skimmed_and_whole(&source);
        assert_eq!(skimmed, whole, "{body}");
    }
}

#[test]
fn what_only_looks_like_a_function_is_kept() {
    for source in [
        "export const a = `\nfunction f() {\n  b\n}\n`;\nexport const c = 1;",
        "/*\n;\nfunction f() {\n  */ export const c = 1; /*\n}\n*/",
        "export const a = () => <p>(a) {\n  b\n}</p>;\nexport const c = 1;",
        "export function a() {\n  /{/.test('');\n}\nexport function c() {\n  /}/.test('');\n}\n",
    ] {
        let module = parse(source, Dialect::Tsx).module;
        assert!(module.exports.iter().any(|export| export.name == "c"), "{source}");
    }
}

#[test]
fn a_body_with_a_directive_is_read() {
    let text = "export async function save() {\n  'use server';\n  store();\n}\n";
    let module = parse(text, Dialect::TypeScript).module;
    let ExprKind::Function(save) = &module.bindings[0].value.kind else {
        panic!("`save` is no function");
    };
    assert_eq!((module.directive, save.directive), (None, Some(Directive::Server)));
}
