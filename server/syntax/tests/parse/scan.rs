use expect_test::expect;

use crate::check;

#[test]
fn env_reads() {
    check(
        r#"
        // process.env.COMMENT
        const text = "process.env.STRING" + `${process.env.TEMPLATE}`;
        function read() {
          use_(process?.env?.OPTIONAL, Bun.env["INDEX"], import.meta.env.META, globalThis.process.env.GLOBAL!);
          const { A, B: b, C = "c", ["D"]: d, ...rest } = process.env;
          const { env: { NESTED } } = process;
          process.env.WRITTEN = process.env.READ;
          delete process.env.DELETED;
          process.env.hasOwnProperty(process.env[name]);
          let typed: typeof process.env.TYPE;
        }"#,
        expect![[r#"
            let text = concat("process.env.STRING", concat(process.env.TEMPLATE))
            let read = fn read()
            env TEMPLATE Process
            env OPTIONAL Process
            env INDEX Process
            env META ImportMeta
            env GLOBAL Process
            env A Process
            env B Process
            env C Process
            env D Process
            env NESTED Process
            env READ Process
        "#]],
    );
}

#[test]
fn env_through_another_name() {
    check(
        r"
        function early() { return vars.EARLY; }
        const vars = process.env as Vars;",
        expect![[r#"
            let early = fn early()
            let vars = process.env
            env EARLY Process
        "#]],
    );
    check(
        r#"
        import { env as e } from "bun";
        import proc, { env } from "node:process";
        e.A, env.B, proc.env.C;"#,
        expect![[r#"
            import e = bun#env
            import proc = node:process#default
            import env = node:process#env
            loads bun node:process
            env A Process
            env B Process
            env C Process
        "#]],
    );
}

#[test]
fn a_shadowed_name_is_no_env() {
    check(
        r#"
        function a(process) { process.env.PARAMETER; }
        function b() { process.env.HOISTED; if (x) { var process; } }
        for (const process of all) process.env.LOOP;
        try {} catch (process) { process.env.CAUGHT; }
        { const process = 1; process.env.BLOCK; }
        env.GLOBAL, process.env.REAL;"#,
        expect![[r#"
            let a = fn a(_)
            let b = fn b()
            env PARAMETER Parameter { position: 0, type_name: None }
            env REAL Process
        "#]],
    );
}

#[test]
fn env_of_a_parameter() {
    check(
        r"
        function a(request, ctx) { request.env.FIRST; ctx.env.SECOND; }
        function b(ctx: web.Context<Tea>, other: Other) { const { env } = ctx; env.TYPED; other.env.OTHER; }
        function c(request, { env }) { env.DESTRUCTURED; }
        function d(request, { env: { NESTED } }) {}",
        expect![[r#"
            let a = fn a(_, _)
            let b = fn b(_: web.Context<Tea>, _: Other)
            let c = fn c(_, {env})
            let d = fn d(_, {env})
            env FIRST Parameter { position: 0, type_name: None }
            env SECOND Parameter { position: 1, type_name: None }
            env TYPED Parameter { position: 0, type_name: Some("Context") }
            env OTHER Parameter { position: 1, type_name: Some("Other") }
            env DESTRUCTURED Parameter { position: 1, type_name: None }
            env NESTED Parameter { position: 1, type_name: None }
        "#]],
    );
}

#[test]
fn elements() {
    check(
        r#"
        import { Island, Card, ui } from "x";
        export default function Page({ Local }) {
          const props = { start: 1 };
          return <div><Card /><Card>a</Card><ui.Box /><Local /><Global />
            <Island {...rest} name="Counter" props={props} />
            <Island name={"Lost"} {...rest} />
          </div>;
        }
        const a = 1, Other = () => <Card />;
        render(<Card />);"#,
        expect![[r#"
            import Island = x#Island
            import Card = x#Card
            import ui = x#ui
            loads x
            export default = Page
            let Page = fn Page({Local})
            let a = Number
            let Other = fn()
            <Card> in Page
            <ui.Box> in Page
            <Island name="Counter" props={start: Number}> in Page
            <Island name=?> in Page
            <Card> in Other
            <Card>
        "#]],
    );
}

#[test]
fn mutations() {
    check(
        r"
        let a = 1, b = {}, c = [], d = {}, e = 1, f = 1, shadowed = [], read = [];
        function change(shadowed) {
          a += 1; b.x.y = 1; c.push(1); Object.assign(d, read); e++; [f] = read;
          shadowed.push(read.map(String));
        }",
        expect![[r#"
            mutated a = Number
            mutated b = {}
            mutated c = []
            mutated d = {}
            mutated e = Number
            mutated f = Number
            let shadowed = []
            let read = []
            let change = fn change(_)
        "#]],
    );
}
