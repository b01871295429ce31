use agentsmap_syntax::{Dialect, parse};
use expect_test::expect;

use crate::check;

#[test]
fn imports_and_what_they_load() {
    check(
        r#"
        import a, { b, c as d, type E, "x-y" as f } from "./values";
        import * as all from "./all";
        import type { T } from "./types";
        import { type U } from "./more-types";
        import "./effect";
        import old = require("./old");
        function later() { import("./lazy"); require(`./required`); import(name); import("./all"); }
        let typed: typeof import("./typed");"#,
        expect![[r#"
            import a = ./values#default
            import b = ./values#b
            import d = ./values#c
            import type E = ./values#E
            import f = ./values#x-y
            import all = ./all#*
            import type T = ./types#T
            import type U = ./more-types#U
            import old = ./old#*
            loads ./values ./all ./effect ./old ./lazy ./required
            let later = fn later()
            let typed: Other`typeof import("./typed")` = ?
        "#]],
    );
}

#[test]
fn declarations_are_exported() {
    check(
        r#"
        export async function GET() {}
        export const PUT = 1, PATCH = PUT;
        export function over(a: string): void;
        export function over(a: unknown) {}
        export class View extends React.Component<Props> {}
        export enum Size { Small, Large = "large" }
        export interface Both {}
        export const Both = null;
        export declare const ambient: string;
        export namespace Space {}"#,
        expect![[r#"
            export GET
            export PUT
            export PATCH
            export over
            export View
            export Size
            export Both
            export type ambient
            export Space
            let GET = fn GET()
            let PUT = Number
            let PATCH = PUT
            let over = fn over(_: Keyword`unknown`)
            let View = class extends React.Component<Props>
            let Size = {Small: Number, Large: "large"}
            let Both = Nothing
            let Space = ?
            type Both = {}
              {}
        "#]],
    );
}

#[test]
fn destructured_names_are_exported() {
    check(
        r"
        export const { GET, post: POST, deep: { PUT }, HEAD = fallback, ...rest } = handlers;
        export const [first, , [second = 1]] = pair;",
        expect![[r#"
            export GET
            export POST
            export PUT
            export HEAD
            export rest
            export first
            export second
            let GET = handlers.GET
            let POST = handlers.post
            let PUT = handlers.deep.PUT
            let HEAD = ?
            let rest = ?
            let first = ?
            let second = ?
        "#]],
    );
}

#[test]
fn lists_and_stars_are_exported() {
    check(
        r#"
        const a = 1;
        type Shape = 1;
        export { a as GET, a as "b-c", a as default, Shape, type Other };
        export { default as Page, b } from "./b";
        export type { C } from "./c";
        export * from "./d";
        export * as e from "./e";
        export type * from "./f";
        export type * as g from "./g";"#,
        expect![[r#"
            loads ./b ./d ./e
            export GET = a
            export b-c = a
            export default = a
            export type Shape
            export type Other
            export Page = ./b#default
            export b = ./b#b
            export type C = ./c#C
            export e = ./e#*
            export type g = ./g#*
            export * from ./d
            export type * from ./f
            let a = Number
            type Shape = 1
              Other`1`
        "#]],
    );
}

#[test]
fn default_exports() {
    check(
        r"
        /** Home. */
        export default function Home() {}",
        expect![[r#"
            file «Home.»
            export default = Home
            let Home = fn Home «Home.»() «Home.»
        "#]],
    );
    check(
        r"
        export default async function () {}",
        expect![[r#"
            export default
            let default = fn()
        "#]],
    );
    check(
        r"
        const page = 1;
        /** Mine. */
        export default page satisfies Page;",
        expect![[r#"
            export default = page
            let page = Number «Mine.»
        "#]],
    );
    check(
        r#"
        export { default } from "./other";"#,
        expect![[r#"
            loads ./other
            export default = ./other#default
        "#]],
    );
    check(
        r"
        export default class {}",
        expect![[r#"
            export default
            let default = class
        "#]],
    );
    check(
        r"
        export default interface Props {}",
        expect![[r#"
            export type default = Props
            type Props = {}
              {}
        "#]],
    );
}

#[test]
fn literals() {
    check(
        r#"
        const text = ["a\n\u{1F375}\uD83C\uDF75\x41\'", `plain`, `a${b}c`, "a" + b + "c"];
        const scalars = [1, -1, 1n, true, null, undefined, /x/, a ? b : c, a * b];
        const object = { a, "b-c": 1, ["d"]: 1, [e]: 1, ...f, g() {}, get h() {} } as const;
        const calls = [a?.b!["c"](...d), new Map<string, 1>(), await f<T>(x), await a.f<T>(x), tag`x`];"#,
        expect![[r#"
            let text = ["a\n🍵🍵A'", "plain", concat("a", b, "c"), concat("a", b, "c")]
            let scalars = [Number, Number, BigInt, Bool(true), Nothing, Nothing, ?, ?, ?]
            let object = {a: a, b-c: Number, d: Number, ?: Number, ...f, g: fn g(), h: ?}
            let calls = [a.b.c([...d]), new Map<Keyword`string`, Other`1`>(), f<T>(x), a.f<T>(x), ?]
        "#]],
    );
}

#[test]
fn signatures() {
    check(
        r"
        function View<T>(this: Window, { a, b = 1, c: d }: Props<T>, { e, ...rest }, f?: 1): Promise<{
          a: string // why
          b: number
        }> {}
        const Card: FC<Props> = props => null;",
        expect![[r#"
            let View = fn View<T>({a, b=, c}: Props<T>, _, _: Other`1`): Promise<{ a: string; b: number }>
            let Card: FC<Props> = fn(_)
        "#]],
    );
}

#[test]
fn a_factory_has_a_result_with_its_locals_inlined() {
    check(
        r#"
        import { compose, outer } from "x";
        export function build(option) {
          /** Logs. */
          const log = () => {};
          /** Times. */
          function time() {}
          const { inner } = outer;
          const changed = [];
          changed.push(log);
          let loose = 1;
          return compose([log, time, inner, changed, loose, option, outer]);
        }
        const plugin = () => ({ name: "p" });
        const global = function global() { return Response.json({}); };
        function two() { if (a) return {}; return {}; }
        function cycle() { const a = [b], b = [a]; return { a }; }"#,
        expect![[r#"
            import compose = x#compose
            import outer = x#outer
            loads x
            export build
            let build = fn build(_) => compose([fn log «Logs.»(), fn time «Times.»(), outer.inner, ?, ?, ?, outer])
            let plugin = fn() => {name: "p"}
            let global = fn global()
            let two = fn two()
            let cycle = fn cycle() => {a: [[?]]}
        "#]],
    );
}

#[test]
fn doc_comments() {
    check(
        r"
        #!/usr/bin/env bun
        /** The file. */

        const plain = 1; /** Trails. */
        const next = 1;
        /**
         * First paragraph,
         * in two lines.
         *
         * Second.
         * @returns {Promise<{ a: 1 }>} The tea,
         *   brewed.
         * @throws Never.
         */
        // biome-ignore lint: no reason
        export const brew = 1;
        /** Overloaded. */
        function over(): void;
        function over() {}
        /** Short. @return A cup. */
        export default define({
          /** Handles. */
          handler() {},
        });",
        expect![[r#"
            file «The file.»
            export brew
            export default
            let plain = Number
            let next = Number
            let brew = Number «First paragraph, in two lines.» «returns The tea, brewed.»
            let over = fn over() «Overloaded.»
            let default = define({handler: fn handler «Handles.»() «Handles.»}) «Short.» «returns A cup.»
        "#]],
    );
}

#[test]
fn a_comment_beside_an_item_is_not_for_the_next() {
    check(
        r#"
        const names = [ // of the list
          "A", // why a
          "B",
          // above c,
          // in two lines
          "C",
          "D" /* why d */,
          "E", /** why e */
          () => {},
          /* why g */ "G", /* why h */ "H",
          // far above

          // eslint-disable-next-line
          "I", "J" // why j
        ];"#,
        expect![[r#"
            let names = ["A" «why a», "B", "C" «above c, in two lines», "D" «why d», "E" «why e», fn(), "G" «why g», "H" «why h», "I", "J" «why j»]
        "#]],
    );
}

#[test]
fn byte_order_mark_and_crlf() {
    check(
        "\u{feff}#!/bin/bun\r\n/**\r\n * Tea.\r\n */\r\nexport const a = [\r\n  `x\r\ny`, // why\r\n  2,\r\n];\r\n",
        expect![[r#"
            file «Tea.»
            export a
            let a = ["x\ny" «why», Number] «Tea.»
        "#]],
    );
}

#[test]
fn an_edit_inside_a_body_changes_no_fact() {
    let module = |body: &str| {
        let text = format!(
            "export function GET() {{ {body} }}
             export default function Page({{ a }}: {{ a: 1 }}) {{ return <GET name={{process.env.A}} />; }}"
        );
        parse(&text, Dialect::Tsx).module
    };
    assert_eq!(module(""), module("const tea = [1, 2];\n// Hot.\nreturn Response.json({ tea });"));
}
