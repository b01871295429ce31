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
        import { getEnv } from "patties";
        e.A, env.B, proc.env.C, getEnv("D"), getEnv(name);"#,
        expect![[r#"
            import e = bun#env
            import proc = node:process#default
            import env = node:process#env
            import getEnv = patties#getEnv
            loads bun node:process patties
            env A Process
            env B Process
            env C Process
            env D Getter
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
        env.GLOBAL, getEnv("NOT_IMPORTED"), process.env.REAL;"#,
        expect![[r#"
            let a = fn a(_)
            let b = fn b()
            env REAL Process
        "#]],
    );
}

#[test]
fn env_of_a_context() {
    check(
        r"
        function a(request, ctx) { request.env.FIRST; ctx.env.SECOND; }
        function b(ctx: PattiesContext, other: Other) { const { env } = ctx; env.TYPED; other.env.OTHER; }
        function c(request, { env }) { env.DESTRUCTURED; }
        function d(request, { env: { NESTED } }) {}",
        expect![[r#"
            let a = fn a(_, _)
            let b = fn b(_: PattiesContext, _: Other)
            let c = fn c(_, {env})
            let d = fn d(_, {env})
            env SECOND Context
            env TYPED Context
            env DESTRUCTURED Context
            env NESTED Context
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
fn noted_calls() {
    check(
        r#"
        export default {
          setup(server) {
            /** Logs. */
            const log = () => {};
            // Both, in order.
            server.use(log).use("/a", outer);
            server.useless(1); // Not for the next.
            server?.use(...more);
          },
        };"#,
        expect![[r#"
            export default
            let default = {setup: fn setup(_)}
            call use(fn log «Logs.»()) «Both, in order.»
            call use("/a", outer) «Both, in order.»
            call use([...more])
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
