use expect_test::{Expect, expect};

use super::fixture::{Fixture, joined};

const LIB: &str = "
    //- tsconfig.json
    { \"compilerOptions\": { \"paths\": { \"@/*\": [\"./*\"] } } }
    //- lib/index.ts
    export * from './shop';
    //- lib/shop.ts
    export const withShop = (handler) => handler, withCron = (handler) => handler;
    export const withOwner = (handler) => withShop(handler);
    export const parse = (request) => request, json = (data) => data;
    export const forward = (request) => parse(request);";
const IMPORTS: &str =
    "import { withShop, withCron, withOwner, parse, json, forward } from '@/lib';";

/// An app with a route file for each folder and source.
fn app<'a>(routes: impl IntoIterator<Item = (String, &'a str)>) -> Fixture {
    let files = routes
        .into_iter()
        .map(|(path, code)| format!("\n//- app/{path}/route.ts\n{IMPORTS}\n{code}"));
    Fixture::next(&format!("{LIB}{}", files.collect::<String>()))
}

fn several<'a>(folder: &str, count: usize, code: &'a str) -> Vec<(String, &'a str)> {
    (0..count).map(|index| (format!("{folder}/r{index}"), code)).collect()
}

/// What stands between the opening line and the rows, then each hint.
fn check(fixture: &Fixture, heading: &str, expected: &Expect) {
    let lines = fixture.section(heading).into_iter().filter(|it| !it.starts_with("Add a"));
    let lines =
        lines.take_while(|line| !line.starts_with("| URL") && !line.starts_with("| Action"));
    let findings = fixture.db.report().diagnostics().into_iter();
    let hints = findings.filter(|it| it.code.as_str() == "breaks-convention");
    let hints =
        hints.map(|it| format!("{}: {}", it.file, it.message.split(", or put").next().unwrap()));
    expected.assert_eq(&lines.chain(hints).collect::<Vec<_>>().join("\n"));
}

fn check_handlers(fixture: &Fixture, expected: &Expect) {
    let routes = fixture.app().routes;
    let handlers = routes.iter().flat_map(|route| route.handlers.iter().map(move |it| (route, it)));
    let rows = handlers.map(|(route, it)| {
        let method = it.method.map_or("*", |method| method.as_str());
        format!("{method} {} [{}] [{}]", route.url, joined(&it.wrappers), joined(&it.calls))
    });
    expected.assert_eq(&rows.collect::<Vec<_>>().join("\n"));
}

#[test]
fn wrappers_are_found_in_each_way_that_they_are_written() {
    let mut fixture = app([
        (
            "a".to_owned(),
            "export const GET = withCron(withShop(async (r) => json(parse(r)), { plan: 'pro' }));",
        ),
        (
            "b".to_owned(),
            "const list = () => json(1); export const GET = withShop({ plan: 1 })(list), PUT = GET;",
        ),
        (
            "c".to_owned(),
            "export const POST = withShop({ audit: true, handler: async () => json(1) });",
        ),
        ("d".to_owned(), "export { GET } from '../a/route';"),
        (
            "e".to_owned(),
            "const owner = withShop.as('owner'); export const GET = owner.run(() => 1);",
        ),
        ("f".to_owned(), "const make = () => withCron(() => json(1)); export const GET = make();"),
        ("g".to_owned(), "import { serve } from 'queue'; export const POST = withShop(serve);"),
        ("gg".to_owned(), "export const GET = withShop({ GET: () => 1, POST: () => 2 });"),
        ("h".to_owned(), "const a = b, b = a; export const GET = withShop(a);"),
    ]);
    fixture.write(
        "app/i/route.ts",
        "import * as lib from '@/lib'; export const GET = lib.withShop(() => lib.json(1));",
    );
    check_handlers(
        &fixture,
        &expect![[r#"
        GET /a [withCron, withShop] [parse, json]
        GET /b [withShop] [json]
        PUT /b [withShop] [json]
        POST /c [withShop] [json]
        GET /d [withCron, withShop] [parse, json]
        GET /e [withShop] []
        GET /f [withCron] [json]
        POST /g [withShop] []
        GET /gg [withShop] []
        GET /h [withShop] []
        GET /i [lib.withShop] [lib.json]"#]],
    );
    assert_eq!(fixture.app().routes[0].handlers[0].options["withShop"]["plan"], "pro");
}

#[test]
fn each_folder_has_the_rule_of_its_majority() {
    let routes = [
        several("api", 8, "export const GET = withShop(() => 1, { plan: 'pro' });"),
        several("api/cron", 4, "export const GET = withCron(() => 1);"),
        several("api/owner", 1, "export const GET = withOwner(() => 1);"),
        several("api/health", 1, "export const GET = () => 1, OPTIONS = () => 2;"),
        several("api/cron/open", 1, "// agentsmap-ignore\nexport const GET = () => 1;"),
        several("api/auth", 1, "import { make } from 'auth'; export const { GET } = make();"),
    ];
    check(
        &app(routes.concat()),
        "Routes",
        &expect![[r#"
            | Most handlers in | Convention | Defined in | Copy |
            | `app/api` | are wrapped in `withShop` (options: `plan`) | `lib/shop.ts` | `app/api/r0/route.ts` |
            | `app/api/cron` | are wrapped in `withCron` | `lib/shop.ts` | `app/api/cron/r0/route.ts` |
            With none of these: `GET /api/cron/open/r0`, `GET /api/health/r0`.
            Not known, since their code could not be followed: `GET /api/auth/r0`.
            app/api/health/r0/route.ts: 8 of the 15 other handlers in `app/api` are wrapped in `withShop` from `lib/shop.ts`, and 5 have another guard. This one is not. Copy `app/api/r0/route.ts`"#]],
    );
}

#[test]
fn a_call_is_a_convention_if_it_is_a_step_that_gets_the_request() {
    let routes = [
        several(
            "api",
            8,
            "export async function GET(request) { const it = await parse(request); return json(it); }",
        ),
        several(
            "api/login",
            1,
            "export function GET(request) { parse(request, { open: true }); return json(1); }",
        ),
        several(
            "api/helped",
            1,
            "const read = (it) => parse(it); export const GET = (request) => json(read(request));",
        ),
        several("api/forwarded", 1, "export const GET = (request) => forward(request);"),
        several("api/health", 1, "export const GET = () => json(1);"),
    ];
    check(
        &app(routes.concat()),
        "Routes",
        &expect![[r#"
            | Most handlers in | Convention | Defined in | Copy |
            | `app/api` | call `parse` | `lib/shop.ts` | `app/api/r0/route.ts` |
            Without `parse`: `GET /api/health/r0`.
            With `open: true` for `parse`: `GET /api/login/r0`.
            app/api/health/r0/route.ts: 10 of the 11 other handlers in `app/api` call `parse` from `lib/shop.ts`, and 1 has another guard. This one does not. Copy `app/api/r0/route.ts`"#]],
    );
}

#[test]
fn without_a_majority_there_is_no_advice() {
    let wrapped = several("api", 2, "export const GET = withShop(() => 1);").into_iter();
    let bare =
        (0..2).map(|index| (format!("api/bare{index}"), "export const GET = () => json(1);"));
    check(&app(wrapped.chain(bare)), "Routes", &expect![""]);
}

#[test]
fn actions_are_wrapped_in_their_client() {
    let actions = |client: &str, names: &str| {
        names
            .chars()
            .map(|it| format!("export const {it} = {client}.schema(s).action(async () => 1);\n"))
            .collect::<String>()
    };
    let fixture = Fixture::next(&format!(
        "//- lib/safe.ts
         import {{ create }} from 'safe';
         export const user = create(), partner = create();
         //- lib/actions.ts
         'use server';
         import {{ user, partner }} from './safe';
         {}{}export async function open() {{}}",
        actions("user", "abcdefg"),
        actions("partner", "hijk"),
    ));
    assert_eq!(fixture.app().actions[0].wrappers, ["user"]);
    check(
        &fixture,
        "Actions",
        &expect![[r#"
            | Most actions in | Convention | Defined in | Copy |
            | `lib` | are wrapped in `user` | `lib/safe.ts` | `lib/actions.ts` |
            Some others use `partner` (`lib/safe.ts`).
            With none of these: `open`.
            lib/actions.ts: 7 of the 11 other actions in `lib/actions.ts` are wrapped in `user` from `lib/safe.ts`, and 4 have another guard. This one is not. Copy `a` in this file"#]],
    );
}

#[test]
fn every_framework_has_conventions() {
    let handler = "import { guard } from '../../../guard';\nexport const GET = guard(() => 1);";
    for (package, files) in [
        ("@sveltejs/kit", "src/routes/api/#/+server.ts"),
        ("astro", "src/pages/api/#/index.ts"),
        ("patties", "app/routes/api/#/index.ts"),
    ] {
        let top = &files[..3];
        let routes = ["a", "b"]
            .map(|name| format!("//- {}\n{handler}\n", files.replace('#', name)))
            .concat();
        let fixture = Fixture::new(&format!(
            "//- package.json\n{{ \"dependencies\": {{ \"{package}\": \"*\" }} }}\n//- {top}/guard.ts\nexport const guard = (it) => it;\n{routes}"
        ));
        let section = fixture.section("Routes").join("\n");
        assert!(
            section.contains(&format!("are wrapped in `guard` | `{top}/guard.ts`")),
            "{section}"
        );
    }
}

#[test]
fn a_pages_route_has_the_methods_that_it_does_not_refuse() {
    let bodies = [
        (
            "chain",
            "if (req.method === 'GET') { a(); } else if (req.method == 'PUT') { b(); } else { res.status(405).end(); }",
        ),
        (
            "early",
            "if (req.method !== 'POST' && req.method !== 'PUT') return res.status(400).end(); a();",
        ),
        (
            "switch",
            "const { method } = req; switch (method) { case 'GET': case 'HEAD': return a(); case 'DELETE': b(); break; default: res.statusCode = 405; }",
        ),
        ("list", "if (!['GET', 'POST'].includes(req.method)) { res.status(405); return; } a();"),
        ("only", "if (req.method === 'POST') { a(); }"),
        ("unknown-rest", "if (req.method === 'POST') { return a(); } b();"),
        ("unknown-served", "if (req.method !== 'POST') return res.json(b()); a();"),
        ("unknown-untested", "if (!a()) return res.status(401); b();"),
    ];
    let files = bodies.map(|(name, body)| {
        format!("//- pages/api/{name}.ts\nimport {{ a, b }} from '../../lib';\nexport default function (req, res) {{ {body} }}\n")
    });
    let fixture = Fixture::next(&format!(
        "//- lib.ts\nexport const a = () => 1, b = () => 2;\n{}",
        files.concat()
    ));
    check_handlers(
        &fixture,
        &expect![[r#"
        GET /api/chain [] [a]
        PUT /api/chain [] [b]
        POST /api/early [] [a]
        PUT /api/early [] [a]
        GET /api/list [] [a]
        POST /api/list [] [a]
        POST /api/only [] [a]
        GET /api/switch [] [a]
        DELETE /api/switch [] [b]
        HEAD /api/switch [] [a]
        * /api/unknown-rest [] [a, b]
        * /api/unknown-served [] [b, a]
        * /api/unknown-untested [] [a, b]"#]],
    );
}
