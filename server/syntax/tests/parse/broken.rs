use agentsmap_syntax::{Dialect, ExprKind, parse};
use expect_test::expect;

use crate::check;

#[test]
fn an_unclosed_bracket_hides_exports() {
    check(
        r"
        export const before = 1;
        export function GET( {
          return 1;
        }",
        expect![[r#"
            export before
            let before = Number
            error in line 3
            hides exports
        "#]],
    );
    check(
        r#"
        import a from "a";
        export const before = 1;
        export function GET() {
          if (a) {
        }
        export function POST() {}"#,
        expect![[r#"
            import a = a#default
            loads a
            export before
            export GET
            let before = Number
            let GET = fn GET()
            error in line 6
            hides exports
        "#]],
    );
    check(
        r"
        export const a = `;
        export const b = 1;",
        expect![[r#"
            export a
            export b
            let a = Broken
            let b = Number
            error in line 1
        "#]],
    );
}

#[test]
fn only_what_holds_the_error_is_broken() {
    check(
        "export default { name: 'a' model: 'b' };",
        expect![[r#"
        export default
        let default = {name: Broken, ?: Broken}
        error in line 1
    "#]],
    );
    check(
        r"
        export function View(props: { a: string; b: }) {}",
        expect![[r#"
            export View
            let View = fn View(_: Broken)
            error in line 1
        "#]],
    );
    check(
        r"
        export function View(props: ) {}",
        expect![[r#"
            export View
            let View = fn View(_: Broken)
            error in line 1
        "#]],
    );
    check(
        r#"
        export default define({ name: "a", run() { const = ; }, list: [1, %] });"#,
        expect![[r#"
            export default
            let default = define({name: "a", run: fn run(), list: Broken})
            error in line 1
        "#]],
    );
    check(
        r"
        export default { a: 1, %, b: 2 };",
        expect![[r#"
            export default
            let default = {a: Number, ?: Broken, b: Number}
            error in line 1
        "#]],
    );
    check(
        r"
        interface Props { a: ; b: 1 }
        export const tail = 1;",
        expect![[r#"
            export tail
            let tail = Number
            type Props = { a: ; b: 1 }
              Broken
            error in line 1
        "#]],
    );
}

#[test]
fn an_error_in_a_body_loses_nothing_else() {
    let mistakes = [
        "const x = ;",
        "f(",
        "f(a, [",
        "if (x",
        "return <div>",
        "const s = \"open",
        "x.",
        "const",
        "a ? b",
        "f())",
        "<A b=",
    ];
    let openings = ["function GET(): Promise<{ a: 1 }>", "const GET = async () =>"];
    for (mistake, opening) in
        mistakes.iter().flat_map(|mistake| openings.map(|opening| (mistake, opening)))
    {
        let text =
            format!("export {opening} {{\n  {mistake}\n}}\nexport const POST = process.env.KEY;\n");
        let module = parse(&text, Dialect::Tsx).module;
        let exports: Vec<&str> = module.exports.iter().map(|export| export.name.as_str()).collect();
        assert_eq!(exports, ["GET", "POST"], "{text}");
        assert!(matches!(module.bindings[0].value.kind, ExprKind::Function(_)), "{text}");
        assert!(!module.hides_exports && module.env_reads.len() == 1, "{text}");
        // A body that can hold no fact is not parsed, so this one is given one.
        let read = text.replace("{\n  ", "{\n  process.env.A;\n  ");
        assert!(parse(&read, Dialect::Tsx).module.error.is_some(), "{read}");
    }
}
