use agentsmap_protocol::Section;
use expect_test::{Expect, expect};

use super::fixture::Fixture;
use crate::audit::{Holds, Wanted};
use crate::ide::Ide;
use crate::wrapping;

const LIB: &str = "
    //- lib.ts
    export const logged = (handler) => async (request) => handler(request);
    export const guard = (handler) => async (request) => handler(request);
    export const allowed = (level) => (handler) => async (request) => handler(request, level);
    export const methods = (map) => async (request) => map[request.method](request);
    export const define = (options) => async (request) => options.run(request);
    export const compose = (...all) => (handler) => all.reduce((it, wrap) => wrap(it), handler);
    export const admin = compose(logged, guard);";
const IMPORTS: &str =
    "import { logged, guard, allowed, methods, define, compose, admin } from '../../../lib';
    import { foreign } from 'foreign';
    const run = async () => 1;";

fn app(routes: &[(&str, &str)]) -> Fixture {
    let file = |(name, code): &(&str, &str)| match code.contains("export default") {
        true => format!("\n//- pages/api/{name}/index.ts\n{IMPORTS}\n{code}"),
        false => format!("\n//- app/api/{name}/route.ts\n{IMPORTS}\n{code}"),
    };
    Fixture::next(&format!("{LIB}{}", routes.iter().map(file).collect::<String>()))
}

/// Each route's wrappers, and whether it is without `guard`.
fn check(fixture: &Fixture, expected: &Expect) {
    let names = ["guard".to_owned()];
    let guide = fixture.db.guides()[0];
    let without = guide.audit(Section::Routes, Wanted { with: &[], without: &names });
    let with = guide.audit(Section::Routes, Wanted { with: &names, without: &[] });
    let rows = guide.facts().routes.iter().map(|route| {
        let key = (route.url.clone(), &route.file);
        let verdict = match (&with[&key], &without[&key]) {
            (Holds::Yes, Holds::Yes) => "both",
            (Holds::Yes, Holds::No) => "with",
            (Holds::No, Holds::Yes) => "without",
            (Holds::Undecided(reason), Holds::Undecided(_)) => reason,
            other => panic!("{other:?}"),
        };
        format!("{} [{}] {verdict}", route.url, wrapping::of_route(route).join("; "))
    });
    expected.assert_eq(&rows.collect::<Vec<_>>().join("\n"));
}

#[test]
fn curried_wrappers_and_maps_of_methods_are_followed() {
    let fixture = app(&[
        (
            "contract",
            "const same = (it) => it, make = (it) => guard(() => it); export const GET = make(same({ parse: run }));",
        ),
        ("curried", "export const GET = logged(allowed('read')(run));"),
        ("deep", "export const GET = logged(allowed('read')(guard(run)));"),
        ("map", "export default methods({ GET: run, POST: guard(run) });"),
        ("mixed", "export default methods({ GET: () => 1, POST: guard(run), cors: true });"),
        ("named", "const all = { PUT: guard(run) }; export default logged(methods(all));"),
        ("options", "export default methods({ GET: define({ run: async () => 1 }) });"),
        ("parted", "export const { GET, POST } = methods({ GET: run, POST: guard(run) });"),
        ("shared", "const it = methods({ GET: run, PUT: guard(run) }); export { it as PUT };"),
        ("two", "export const GET = run, POST = guard(run);"),
    ]);
    check(
        &fixture,
        &expect![[r#"
            /api/contract [wrapped in guard] with
            /api/curried [wrapped in logged, allowed] without
            /api/deep [wrapped in logged, allowed, guard] with
            /api/map [GET: wrapped in methods; POST: wrapped in methods, guard] both
            /api/mixed [GET: wrapped in methods; POST: wrapped in methods, guard] both
            /api/named [wrapped in logged, methods, guard] with
            /api/options [wrapped in methods, define] without
            /api/parted [GET: wrapped in methods; POST: wrapped in methods, guard] both
            /api/shared [wrapped in methods, guard] with
            /api/two [GET: no wrapper; POST: wrapped in guard] both"#]],
    );
}

#[test]
fn a_wrapper_that_may_not_run_is_neither_there_nor_absent() {
    let fixture = app(&[
        ("built", "export const GET = admin(run);"),
        ("callee", "const wrap = on ? guard : (it) => it; export const GET = wrap(run);"),
        ("choice", "export const GET = logged(on ? guard(run) : run);"),
        ("composed", "export const GET = compose(logged, guard)(run);"),
        ("either", "export const GET = on ? guard(logged(run)) : guard(run);"),
        (
            "exits",
            "function make() { if (on) return run; return guard(run); } export const GET = make();",
        ),
        ("inner", "const inner = guard(run); export const GET = (request) => inner(request);"),
        ("listed", "export const GET = logged(run, { use: [guard] });"),
        ("rival", "export const GET = logged(guard(run), () => 2);"),
    ]);
    check(
        &fixture,
        &expect![[r#"
        /api/built [wrapped in admin] `admin` builds on `guard`
        /api/callee [maybe guard] `guard` may not run for every request
        /api/choice [wrapped in logged, and maybe guard] `guard` may not run for every request
        /api/composed [wrapped in compose, and maybe logged, guard] `guard` may not run for every request
        /api/either [wrapped in guard, and maybe logged] with
        /api/exits [maybe guard] `guard` may not run for every request
        /api/inner [] `inner` builds on `guard`
        /api/listed [wrapped in logged, and maybe guard] `guard` may not run for every request
        /api/rival [wrapped in logged, and maybe guard] `guard` may not run for every request"#]],
    );
}

#[test]
fn what_is_not_understood_around_a_handler_is_a_doubt() {
    let fixture = app(&[
        ("assigned", "let it = run; if (on) it = guard(it); export const GET = it;"),
        ("foreign", "export const GET = guard(foreign);"),
        ("indexed", "const all = { a: guard(run) }; export const GET = logged(all[key]);"),
        (
            "looked-up",
            "const all = { GET: guard(run) }; export default (req) => all[req.method](req);",
        ),
        ("spread", "export default methods({ GET: run, ...foreign });"),
    ]);
    check(
        &fixture,
        &expect![[r#"
            /api/assigned [not fully followed (see source)] its code could not be followed
            /api/foreign [wrapped in guard, and not fully followed (see source)] its code could not be followed
            /api/indexed [wrapped in logged, and not fully followed (see source)] its code could not be followed
            /api/looked-up [not fully followed (see source)] its code could not be followed
            /api/spread [wrapped in methods, and maybe run, and not fully followed (see source)] its code could not be followed"#]],
    );
}

#[test]
fn the_wrappers_of_a_server_are_named_for_each_method() {
    let fixture = Fixture::new(
        r#"//- package.json
        { "scripts": { "start": "node src/index.js" }, "dependencies": { "express": "5.3.0" } }
        //- src/index.js
        import express from "express";
        const guard = (req, res, next) => res.sendStatus(401);
        const app = express();
        app.get("/teas", (req, res) => res.send("list"));
        app.post("/teas", guard, (req, res) => res.send("made"));
        export default app;"#,
    );
    check(&fixture, &expect!["/teas [GET: no wrapper; POST: wrapped in guard] both"]);
}

#[test]
fn an_editor_says_which_handler_was_not_followed() {
    let fixture = app(&[("a", "export const GET = guard(foreign), POST = run;")]);
    let (ide, path) = (Ide::new(&fixture.db), fixture.db.root().join("app/api/a/route.ts"));
    let lens = ide.lenses(&path, false).pop().unwrap();
    assert_eq!(lens.title, "GET: wrapped in guard, and not fully followed (see source)");
    let (_, hover) = ide.hover(&path, lens.range.start).unwrap();
    let wrappers =
        "- GET: wrapped in guard, and not fully followed (see source)\n- POST: no wrapper";
    assert!(hover.ends_with(wrappers), "{hover}");
}

#[test]
fn only_a_handler_that_surely_lacks_the_habit_is_an_exception() {
    let usual = ["a", "b", "c", "d", "e", "f"].map(|it| (it, "export const GET = guard(run);"));
    let odd = [
        ("bare", "export const GET = run;"),
        ("curried", "export const GET = guard(allowed('read')(run));"),
        ("doubted", "export const GET = (request) => foreign[request.method](request);"),
        ("maybe", "export const GET = on ? guard(run) : run;"),
    ];
    let fixture = app(&[&usual[..], &odd].concat());
    let lines = fixture.section("Routes").into_iter().filter(|it| !it.starts_with('|')).skip(1);
    fixture.check(
        lines,
        &expect![[r#"
        Without `guard`: `GET /api/bare`.
        Not known, since their code could not be followed: `GET /api/doubted`.
        breaks-convention app/api/bare/route.ts:4:14"#]],
    );
}

#[test]
fn a_computed_option_makes_the_routes_partial_and_no_url_dead() {
    let package =
        |name: &str| format!("//- package.json\n{{ \"dependencies\": {{ \"{name}\": \"*\" }} }}");
    let next = |options: &str| {
        format!(
            "//- next.config.js\nexport default {{ {options} }};\n//- app/teas/page.tsx\nexport default 1;"
        )
    };
    let astro = |options: &str| {
        format!(
            "{}\n//- astro.config.mjs\nexport default {{ {options} }};\n//- src/pages/teas.astro",
            package("astro")
        )
    };
    let kit = |options: &str| {
        format!(
            "{}\n//- svelte.config.js\nexport default {{ kit: {{ {options} }} }};\n//- src/routes/teas/+page.svelte",
            package("@sveltejs/kit")
        )
    };
    let apps = [
        next(""),
        next("basePath: process.env.BASE ?? ''"),
        next("pageExtensions: all()"),
        astro("base: on ? '/a' : undefined"),
        astro("srcDir: folder()"),
        kit("paths: { base: process.env.BASE || '' }"),
        kit("files: { routes: folder() }"),
    ];
    let rows = apps.map(|files| {
        let fixture = Fixture::next(&format!("{files}\n//- AGENTS.md\nVisit the page `/taes`."));
        let (app, section) = (fixture.app(), fixture.section("Routes").join(" "));
        let doubts: Vec<_> =
            app.partial.iter().map(|it| format!("{}: {}", it.file, it.reason)).collect();
        for doubt in &app.partial {
            let line =
                format!("The list may be partial: not all of `{}` was followed.", doubt.file);
            assert!(section.contains(&line), "{section}");
        }
        let is_dead =
            fixture.db.report().diagnostics().iter().any(|it| it.code.as_str() == "dead-route");
        format!("{} {doubts:?} dead: {is_dead}", app.routes[0].url)
    });
    expect![[r#"
        /teas [] dead: true
        <unknown>/teas ["next.config.js: `basePath` could not be determined"] dead: false
        /teas ["next.config.js: `pageExtensions` could not be determined"] dead: false
        <unknown>/teas ["astro.config.mjs: `base` could not be determined"] dead: false
        /teas ["astro.config.mjs: `srcDir` could not be determined"] dead: false
        <unknown>/teas ["svelte.config.js: `paths.base` could not be determined"] dead: false
        /teas ["svelte.config.js: the folder or the extensions of routes could not be determined"] dead: false"#]].assert_eq(&rows.join("\n"));
}
