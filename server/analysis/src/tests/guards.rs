//! Which handlers are told that they lack a guard.

use expect_test::{Expect, expect};

use super::fixture::Fixture;
use crate::new_findings;

const LIB: &str = "
    //- tsconfig.json
    { \"compilerOptions\": { \"paths\": { \"@/*\": [\"./*\"] } } }
    //- lib/auth.ts
    import { cookies } from 'next/headers';
    export const withUser = (run) => (req) => { if (!req.user) return deny(); return run(req); };
    export const withKey = (run) => (req) => (req.key ? run(req) : new Response(null, { status: 401 }));
    export const withLog = (run) => (req) => { try { return run(req); } catch (e) { return oops(e); } };
    export const withBody = (run) => (req) => { if (!req.body) throw new Error(); return run(req); };
    export function needUser() { if (!cookies().get('id')) throw new Error(); }
    export const session = (req) => req.session;
    //- lib/text.ts
    export const words = (req) => req.locale;
    export function settings() { if (!process.env.URL) throw new Error(); return process.env.URL; }
    export const find = (id) => id;
    //- lib/rights/index.ts
    export * from './tea'; export * from './pot';
    //- lib/rights/tea.ts
    export const canSip = (who) => who.sips, canBrew = (who) => who.brews;
    //- lib/rights/pot.ts
    export const canFill = (who) => who.fills, canEmpty = (who) => who.empties;";
const IMPORTS: &str =
    "import { withUser, withKey, withLog, withBody, needUser, session } from '@/lib/auth';
    import { words, settings, find } from '@/lib/text';
    import { canSip, canBrew, canFill, canEmpty } from '@/lib/rights';";
const BARE: &str = "export const GET = () => 1;";
const USER: &str = "export const GET = withUser(() => 1);";

/// Each entry gives so many routes, whose folders start with its text.
fn app(routes: &[(usize, &str, &str)]) -> Fixture {
    let files = routes.iter().flat_map(|&(count, start, code)| {
        (0..count).map(move |it| format!("\n//- app/api/{start}{it}/route.ts\n{IMPORTS}\n{code}"))
    });
    Fixture::next(&format!("{LIB}{}", files.collect::<String>()))
}

fn check(fixture: &Fixture, heading: &str, expected: &Expect) {
    let rules = fixture.section(heading).into_iter().filter(|it| {
        [" are ", " call ", " test "].iter().any(|verb| it.contains(&format!("|{verb}")))
    });
    let findings = fixture.db.report().diagnostics().into_iter();
    let hints = findings.filter(|it| it.code.as_str() == "breaks-convention");
    let hints =
        hints.map(|it| format!("{}: {}", it.file, it.message.split(", or put").next().unwrap()));
    expected.assert_eq(&rules.chain(hints).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_guard_comes_before_a_commoner_helper() {
    let guarded = "export function GET(req) { const t = words(req); needUser(); return t; }";
    let open = "export function GET(req) { const t = words(req); return t; }";
    let wordless = "export function GET() { needUser(); return 1; }";
    check(
        &app(&[(8, "r", guarded), (1, "open", open), (1, "fine", wordless)]),
        "Routes",
        &expect![[r#"
            | `app/api` | call `needUser` | `lib/auth.ts` | `app/api/r0/route.ts` |
            app/api/open0/route.ts: The 9 other handlers in `app/api` call `needUser` from `lib/auth.ts`. This one does not. Copy `app/api/r0/route.ts`"#]],
    );
}

#[test]
fn a_function_that_cannot_see_the_request_is_no_convention() {
    let code = "export function GET() { const url = settings(); return url + '/in'; }";
    check(&app(&[(6, "r", code), (1, "ping", BARE)]), "Routes", &expect![[""]]);
}

#[test]
fn a_wrapper_that_cannot_refuse_is_named_but_not_asked_for() {
    let routes = [
        (10, "r", "export const GET = withLog(withUser(() => 1));"),
        (1, "quiet", USER),
        (1, "open", "export const GET = withLog(() => 1);"),
    ];
    check(
        &app(&routes),
        "Routes",
        &expect![[r#"
        | `app/api` | are wrapped in `withLog` around `withUser` | `lib/auth.ts` | `app/api/r0/route.ts` |
        app/api/open0/route.ts: The 11 other handlers in `app/api` are wrapped in `withUser` from `lib/auth.ts`. This one is not. Copy `app/api/r0/route.ts`"#]],
    );
}

#[test]
fn a_sibling_guard_does_not_count_against_the_main_one() {
    let own = "export function GET(req) { if (req.token !== 'a') return Response.json({}, { status: 403 }); }";
    let routes = [
        (5, "r", USER),
        (3, "key", "export const GET = withKey(() => 1);"),
        (1, "own", own),
        (
            1,
            "open",
            "export function GET(req) { const it = find(req.id); if (!it) return 0; return it; }",
        ),
    ];
    check(
        &app(&routes),
        "Routes",
        &expect![
            "app/api/open0/route.ts: 5 of the 9 other handlers in `app/api` are wrapped in `withUser` from `lib/auth.ts`, and 4 have another guard. This one is not. Copy `app/api/r0/route.ts`"
        ],
    );
}

#[test]
fn checks_from_one_module_are_one_convention() {
    let with = |test: &str| {
        format!(
            "export function GET(req) {{ const who = session(req); if (!who) return 0; {test} return find(who); }}"
        )
    };
    let [sip, brew, fill, empty] = ["canSip", "canBrew", "canFill", "canEmpty"]
        .map(|it| with(&format!("if (!{it}(who)) return 0;")));
    let routes = [
        (4, "a", &*sip),
        (3, "b", &brew),
        (3, "c", &fill),
        (1, "d", &empty),
        (1, "open", &with("")),
    ];
    check(
        &app(&routes),
        "Routes",
        &expect![[r#"
        | `app/api` | call `session`, then `canSip` or a check like it | `lib/auth.ts`, `lib/rights` | `app/api/a0/route.ts` |
        app/api/open0/route.ts: The 11 other handlers in `app/api` call `canSip` or another check from `lib/rights`. This one does not. Copy `app/api/a0/route.ts`"#]],
    );
}

#[test]
fn a_check_that_some_handlers_make_beside_the_usual_one_still_stands_in_for_it() {
    let with =
        |test: &str| format!("export function GET(req) {{ if (!{test}) return 0; return 1; }}");
    let [sip, both, brew] =
        ["canSip(req.a)", "canSip(req.a) || !canBrew(req.a)", "canBrew(req.a)"].map(with);
    let findings =
        app(&[(8, "a", &sip), (2, "b", &both), (1, "c", &brew)]).db.report().diagnostics();
    assert!(findings.iter().all(|it| it.code.as_str() != "breaks-convention"), "{findings:?}");
}

#[test]
fn a_test_that_handlers_make_themselves_is_a_convention() {
    let code = "export function GET(req) { const { user } = req; if (!user) return new Response('', { status: 401 }); }";
    check(
        &app(&[(5, "r", code), (1, "open", BARE)]),
        "Routes",
        &expect![[r#"
        | `app/api` | test `req.user` | | `app/api/r0/route.ts` |
        app/api/open0/route.ts: The 5 other handlers in `app/api` test `req.user`. This one does not. Copy `app/api/r0/route.ts`"#]],
    );
}

#[test]
fn a_guarded_handler_is_not_asked_for_a_later_step_that_some_others_lack() {
    let both = "export const GET = withUser(withBody(() => 1));";
    let routes =
        [(9, "r", both), (3, "plain", USER), (1, "open", "export const GET = withBody(() => 1);")];
    check(
        &app(&routes),
        "Routes",
        &expect![[r#"
        | `app/api` | are wrapped in `withUser` around `withBody` | `lib/auth.ts` | `app/api/r0/route.ts` |
        app/api/open0/route.ts: The 12 other handlers in `app/api` are wrapped in `withUser` from `lib/auth.ts`. This one is not. Copy `app/api/r0/route.ts`"#]],
    );
}

#[test]
fn an_open_area_is_left_alone_and_hides_nothing() {
    check(
        &app(&[(6, "r", USER), (4, "public/r", BARE), (1, "open", BARE)]),
        "Routes",
        &expect![[r#"
            | `app/api` | are wrapped in `withUser` | `lib/auth.ts` | `app/api/r0/route.ts` |
            app/api/open0/route.ts: 6 of the 10 other handlers in `app/api` are wrapped in `withUser` from `lib/auth.ts`. This one is not. Copy `app/api/r0/route.ts`"#]],
    );
}

#[test]
fn a_file_without_any_guard_gets_one_finding() {
    let all = "export const GET = () => 1, PUT = () => 2, POST = () => 3;";
    check(
        &app(&[(6, "r", USER), (1, "open", all)]),
        "Routes",
        &expect![[r#"
        | `app/api` | are wrapped in `withUser` | `lib/auth.ts` | `app/api/r0/route.ts` |
        app/api/open0/route.ts: The 6 other handlers in `app/api` are wrapped in `withUser` from `lib/auth.ts`. None in this file is. Copy `app/api/r0/route.ts`"#]],
    );
}

#[test]
fn where_reading_is_open_a_writer_is_compared_with_writers() {
    let usual = "export const GET = () => 1, POST = withUser(() => 2);";
    let routes = [(5, "r", usual), (1, "open", "export const GET = () => 1, POST = () => 2;")];
    check(
        &app(&routes),
        "Routes",
        &expect![
            "app/api/open0/route.ts: The 5 other writing handlers in `app/api` are wrapped in `withUser` from `lib/auth.ts`. This one is not. Copy `app/api/r0/route.ts`"
        ],
    );
}

#[test]
fn procedures_are_compared_within_their_router() {
    let router = |base: &str| {
        ["a", "b", "c", "d"].map(|it| format!("{it}: {base}.query(() => 1),")).concat()
    };
    let fixture = Fixture::next(&format!(
        "//- app/page.tsx
         import type {{ AppRouter }} from '../lib/root'; import '../lib/root';
         export default () => null;
         //- lib/trpc.ts
         import {{ initTRPC }} from '@trpc/server';
         const t = initTRPC.create();
         export const router = t.router;
         export const open = t.procedure.use(({{ next }}) => next());
         export const staff = open.use(({{ ctx, next }}) => {{ if (!ctx.staff) throw new Error(); return next(); }});
         export const robot = open.use(({{ ctx, next }}) => {{ if (!ctx.key) throw new Error(); return next(); }});
         //- lib/root.ts
         import {{ router, open, staff, robot }} from './trpc';
         export const appRouter = router({{
           shop: router({{ {staff} }}),
           till: router({{ {staff} sync: robot.mutation(() => 1), purge: open.mutation(() => 1) }}),
           menu: router({{ a: open.query(() => 1), b: open.query(() => 1), c: staff.query(() => 1), d: open.query(() => 1) }}),
         }});
         export type AppRouter = typeof appRouter;",
        staff = router("staff"),
    ));
    check(
        &fixture,
        "Procedures",
        &expect![[r#"
            | `lib/root.ts` | are built on `staff` | `lib/trpc.ts` | `lib/root.ts` |
            lib/root.ts: 4 of the 5 other procedures in the router `till` are built on `staff` from `lib/trpc.ts`, and 1 has another guard. This one is not. Copy `till.a` in this file"#]],
    );
}

#[test]
fn a_breach_is_new_only_if_its_handler_is_or_has_lost_a_guard() {
    let mut fixture = app(&[(3, "r", USER), (1, "open", BARE)]);
    let mut news = |path: &str, code: &str| {
        let earlier = fixture.db.report().baseline();
        fixture.write(&format!("app/api/{path}/route.ts"), &format!("{IMPORTS}\n{code}"));
        let new = new_findings(&fixture.db.report().findings, earlier).into_iter();
        let breaches = new.filter(|it| it.diagnostic.code.as_str() == "breaks-convention");
        breaches.map(|it| it.diagnostic.file.to_string()).collect::<Vec<_>>()
    };
    for index in 3..12 {
        assert_eq!(news(&format!("r{index}"), USER), [""; 0]);
    }
    assert_eq!(news("open0", "export const GET = () => 2;"), [""; 0]);
    assert_eq!(news("r0", BARE), ["app/api/r0/route.ts"]);
    assert_eq!(news("new", BARE), ["app/api/new/route.ts"]);
}
