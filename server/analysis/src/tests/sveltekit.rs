use expect_test::{Expect, expect};

use super::fixture::{Fixture, joined, or_unknown};

fn app(fixture: &str) -> Fixture {
    let package = r##"{ "imports": { "#lib/*": "./src/lib/*" }, "devDependencies": { "@sveltejs/kit": "^2" } }"##;
    Fixture::new(&format!("//- package.json\n{package}\n//- src/routes/+layout.svelte\n{fixture}"))
}

fn check(fixture: &str, expected: Expect) {
    let fixture = app(fixture);
    let app = fixture.app();
    let routes = app.routes.iter().map(|it| {
        format!("{} {:?} {}", it.url, it.kind, or_unknown(it.methods.as_ref().map(joined)))
    });
    let actions =
        app.actions.iter().map(|it| format!("{}: {}", it.name, or_unknown(it.summary.as_ref())));
    let handles = app.middleware.iter().map(|it| {
        format!("{} {}: {}", or_unknown(it.name.as_ref()), it.file, or_unknown(it.summary.as_ref()))
    });
    let env = app.env.iter().map(|it| {
        let (required, secret) = (or_unknown(it.required), or_unknown(it.secret));
        let description = or_unknown(it.description.as_ref());
        format!("{} required={required} secret={secret}: {description}", it.name)
    });
    let tools = app.tools.iter().map(|it| format!("tool {}", it.name));
    let guide = fixture.db.guides()[0];
    let remarks = guide.sections().into_iter().flat_map(|it| guide.remarks(it.0));
    let rows = routes.chain(actions).chain(handles).chain(env).chain(tools).chain(remarks);
    fixture.check(rows, &expected);
}

#[test]
fn options_of_the_vite_plugin_win() {
    check(
        "//- vite.config.ts
         import path from 'node:path';
         import { sveltekit } from '@sveltejs/kit/vite';
         export default defineConfig(() => ({ plugins: [sveltekit({
           paths: { base: '/shop' }, extensions: ['.svelte', '.md'], alias: { $api: path.resolve('./api') },
         })] }));
         //- svelte.config.js
         export default { kit: { paths: { base: '/old' } } };
         //- src/routes/+page.md
         //- src/routes/find/+server.ts
         export * from '#lib/find.js';
         export * from '$api/put';
         //- src/lib/find.ts
         export const QUERY = () => {};
         //- api/put.ts
         export const PUT = () => {};",
        expect![[r#"
            /shop Page GET
            /shop/find Api PUT
            no-handler src/routes/find/+server.ts:1:1"#]],
    );
}

#[test]
fn what_is_computed_is_said_to_be_unknown() {
    check(
        "//- svelte.config.js
         import { base } from '$lib/base';
         export default { kit: { paths: { base } } };
         //- src/routes/a/+page.server.ts
         export * from 'package';
         //- src/routes/b/+page.server.ts
         import { shared } from '$lib/forms';
         export const actions = { ...shared, ...more(), /** Pays. */ pay() {} } satisfies Actions;
         //- src/routes/c/+page.server.ts
         export const actions = { default() {} };
         //- src/lib/forms.ts
         /** Signs out. */
         function leave() {}
         export const shared = { leave };",
        expect![[r#"
            <unknown>/a Page ?
            <unknown>/b Page GET, POST
            <unknown>/c Page GET, POST
            <unknown>/b?/leave: Signs out.
            <unknown>/b?/pay: Pays.
            `<unknown>` stands for `paths.base`, which could not be determined: see `svelte.config.js`.
            The list may be partial: not all of `svelte.config.js` was followed.
            The list may be partial: not all of `src/routes/b/+page.server.ts` was followed."#]],
    );
}

#[test]
fn only_what_sveltekit_refuses_is_reported() {
    check(
        "//- src/routes/(a)/x/+page.svelte
         //- src/routes/(b)/x/+server.ts
         export const get = () => {};
         //- src/routes/[[lang]]/y/+page.svelte
         //- src/routes/y/+page.svelte
         //- src/routes/z/[a]/+page.svelte
         //- src/routes/z/[b=number]/+page.svelte
         //- src/routes/z/[a][b]/+page.svelte
         //- src/routes/z/+pages.svelte
         //- src/routes/z/+page.test.ts
         //- src/routes/z/+page.js
         //- src/routes/z/+page.ts",
        expect![[r#"
            /:lang?/y Page GET
            /x Page GET
            /x Api 
            /y Page GET
            /z Page GET
            /z/:a Page GET
            /z/:b Page GET
            route-conflict src/routes/(a)/x/+page.svelte:1:1
            route-conflict src/routes/(b)/x/+server.ts:1:1
            no-handler src/routes/(b)/x/+server.ts:1:14
            route-conflict src/routes/[[lang]]/y/+page.svelte:1:1
            route-conflict src/routes/y/+page.svelte:1:1
            bad-route-file src/routes/z/+page.test.ts:1:1
            route-conflict src/routes/z/+page.ts:1:1
            bad-route-file src/routes/z/+pages.svelte:1:1
            bad-route-file src/routes/z/[a][b]/+page.svelte:1:1"#]],
    );
}

#[test]
fn handles_are_in_the_order_of_nested_sequences() {
    check(
        "//- src/hooks.server.ts
         import { sequence } from '@sveltejs/kit/hooks';
         import * as Sentry from '@sentry/sveltekit';
         import { guards } from '$lib/guards';
         /** Logs. */
         const log = () => {};
         const late = [log];
         export const handle = sequence(Sentry.sentryHandle(), guards, ...late, ...more());
         //- src/lib/guards.ts
         import { sequence as chain } from '@sveltejs/kit/hooks';
         /** Finds the user. */
         function user() {}
         function admin() {}
         export const guards = chain(user, admin);",
        expect![[r#"
            sentryHandle src/hooks.server.ts: ?
            user src/lib/guards.ts: Finds the user.
            admin src/lib/guards.ts: ?
            log src/hooks.server.ts: Logs.
            ? src/hooks.server.ts: ?"#]],
    );
}

#[test]
fn variables_are_read_in_scripts_and_components() {
    check(
        "//- .env.example
         # The database.
         DATABASE=
         //- src/lib/db.ts
         import { DATABASE as url, TYPO } from '$env/static/private';
         import { env as hidden } from '$env/dynamic/private';
         import { tool } from 'ai';
         export const port = hidden.PORT ?? 80, brew = tool({});
         //- src/lib/Card.svelte
         <script lang='ts'>import { env } from '$env/dynamic/public';</script>
         <p>{env.PUBLIC_NAME ?? 'Tea'}</p>",
        expect![[r#"
            DATABASE required=true secret=?: The database.
            PORT required=false secret=?: ?
            PUBLIC_NAME required=false secret=false: ?
            TYPO required=true secret=?: ?
            tool brew
            undeclared-env src/lib/db.ts:1:27"#]],
    );
}

#[test]
fn variables_are_declared_in_version_3() {
    check(
        "//- src/env.ts
         import { defineEnvVars } from '@sveltejs/kit/env';
         import * as v from 'valibot';
         import { z } from 'zod';
         export const variables = defineEnvVars({
           KEY: { description: 'Signs cookies.' },
           ORIGIN: { public: true, schema: v.pipe(v.string(), v.url()) },
           LEVEL: { schema: z.string().default('info') },
           PORT: { schema: (value) => value ?? 80 },
         });
         //- src/lib/keys.ts
         import { KEY, KYE } from '$app/env/private';",
        expect![[r#"
            KEY required=true secret=?: Signs cookies.
            KYE required=? secret=?: ?
            LEVEL required=false secret=?: ?
            ORIGIN required=true secret=false: ?
            PORT required=? secret=?: ?
            undeclared-env src/lib/keys.ts:1:15"#]],
    );
}

#[test]
fn a_request_reaches_routes_in_order() {
    let ids = ["[...all]", "[a]/[b]", "[...r]/edit", "t/[n=number]", "t/[s]", "t/new", "[[l]]/faq"];
    let fixture = app(&ids.map(|id| format!("//- src/routes/{id}/+page.svelte\n")).concat());
    let reached = |path: &str| {
        let found = fixture.db.guides()[0].find_route(path);
        format!(
            "{path}: {}",
            joined(found.iter().map(|it| format!("{} {:?}", it.route.url, it.params)))
        )
    };
    let paths = ["/", "/t/new/", "/t/1", "/x/edit", "/x/y%20z", "/faq", "/de/faq"];
    fixture.check(
        paths.map(reached),
        &expect![[r#"
        /: /*? []
        /t/new/: /t/new []
        /t/1: /t/:n [("n", "1")], /t/:s [("s", "1")]
        /x/edit: /*?/edit [("r", "x")]
        /x/y%20z: /:a/:b [("a", "x"), ("b", "y z")]
        /faq: /:l?/faq []
        /de/faq: /:l?/faq [("l", "de")]"#]],
    );
}

#[test]
fn a_library_is_no_app() {
    let fixture = Fixture::new(
        r#"//- package.json
           { "devDependencies": { "@sveltejs/kit": "^2" } }
           //- svelte.config.js
           //- src/lib/index.ts"#,
    );
    assert!(fixture.db.apps().is_empty());
}
