//! Start's middleware and server functions. `tests/frameworks/tanstack-start` has its file names.

use expect_test::expect;

use super::fixture::Fixture;
use super::servers::{app, check};

fn start(files: &str) -> Fixture {
    let files = format!(
        "//- src/guards.ts
         import {{ createMiddleware, createServerFn }} from '@tanstack/react-start';
         export const log = createMiddleware().server(({{ next }}) => next());
         export const user = createMiddleware().server(({{ next }}) => next());
         export const staff = createMiddleware().middleware([user]).server(({{ next }}) => next());
         export const staffFn = createServerFn().middleware([staff]);
         export const wrap = (inner) => inner;
         //- src/routes/__root.tsx
         import {{ createRootRouteWithContext }} from '@tanstack/react-router';
         export const Route = createRootRouteWithContext()({{}});
         {files}"
    );
    app("@tanstack/react-start", &files)
}

fn route(path: &str, options: &str) -> String {
    format!(
        "//- src/routes/{path}.ts
         import {{ createFileRoute }} from '@tanstack/react-router';
         import {{ more }} from 'elsewhere';
         import {{ log, staff, user, wrap }} from '../guards';
         export const Route = createFileRoute('/given')({options});\n"
    )
}

#[test]
fn server_middleware_reaches_the_routes_below_and_before_load_does_not() {
    let get = "{ server: { handlers: { GET: () => 1 } } }";
    let files = [
        route("_page", "{ beforeLoad: user }"),
        route("_page.open", get),
        route("teas", "{ server: { middleware: [staff], handlers: { PUT: wrap(() => 1) } } }"),
        route("teas.$id", get),
        route("teas_.apart", get),
        route(
            "cups",
            "{ component: wrap, server: { handlers: ({ createHandlers }) =>
                createHandlers({ POST: { middleware: [log], handler: () => 1 } }) } }",
        ),
    ];
    check(
        &start(&files.concat()),
        expect![[r#"
        /cups GET, POST [log]
        /open GET
        /teas PUT [user, staff, wrap]
        /teas/:id GET [user, staff]
        /teas/apart GET"#]],
    );
}

#[test]
fn what_cannot_be_read_is_a_doubt() {
    let files = [
        route("a", "{ server: { middleware: [log, ...more], handlers: { ANY: () => 1 } } }"),
        route("b", "{ server: { handlers: { GET: wrap(() => 1), ...more } } }"),
        route("c", "more"),
    ];
    check(
        &start(&files.concat()),
        expect![[r#"
        /a GET, POST, PUT, DELETE, PATCH, OPTIONS, HEAD [log] doubted
        /b ? maybe [wrap] doubted
        /c ?
        src/routes/a.ts: its middleware could not be read
        src/routes/b.ts: not all of its `handlers` could be read
        src/routes/c.ts: the options of its route could not be read"#]],
    );
}

#[test]
fn the_plugin_has_the_options() {
    let with = |config: &str| {
        start(&format!(
            "{}//- vite.config.ts
             import {{ tanstackStart }} from '@tanstack/react-start/plugin/vite';
             export default {config};",
            route("teas", "{}")
        ))
    };
    check(&with("{ base: '/shop/', plugins: [tanstackStart()] }"), expect!["/shop/teas GET"]);
    let config = "{ plugins: [tanstackStart({ router: { virtualRouteConfig: './all.ts' } })] }";
    check(
        &with(config),
        expect![[r#"
        /given GET
        vite.config.ts: routes are taken from their IDs, since options or code place their files"#]],
    );
}

#[test]
fn server_functions_are_actions() {
    let fixture = start(
        "//- src/start.ts
         import { createStart } from '@tanstack/react-start';
         import { log, user } from './guards';
         export const startInstance = createStart(() => ({
             requestMiddleware: [user],
             functionMiddleware: [log],
         }));
         //- src/teas.ts
         import { createServerFn } from '@tanstack/react-start';
         import { other } from 'elsewhere';
         import { staffFn } from './guards';
         export const list = createServerFn().handler(() => 1);
         export const drop = staffFn({ method: 'POST' }).inputValidator(other).handler(() => 1);
         export const none = other().handler(() => 1);",
    );
    let actions = fixture.app().actions;
    let actions: Vec<_> =
        actions.iter().map(|it| format!("{} {:?}", it.name, it.wrappers)).collect();
    assert_eq!(actions, [r#"drop ["user", "staff"]"#, "list []"]);
    check(
        &fixture,
        expect![[r#"
        uses user
        uses log"#]],
    );
}
