use expect_test::{Expect, expect};

use super::fixture::Fixture;

fn app(files: &str) -> Fixture {
    Fixture::new(&format!(
        "//- package.json\n{{ \"dependencies\": {{ \"next\": \"16.0.0\" }} }}\n{files}"
    ))
}

/// The section's rows and remarks, then the findings.
fn check(heading: &str, files: &str, expected: &Expect) {
    let fixture = app(files).with_rows();
    fixture.check(section(&fixture, heading), expected);
}

fn section(fixture: &Fixture, heading: &str) -> Vec<String> {
    let body = fixture.db.plan().bodies[0].clone();
    let text = body.split("\n## ").find(|text| text.starts_with(heading)).unwrap_or_default();
    text.lines().skip(5).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

#[test]
fn files_that_next_refuses_are_reported() {
    check(
        "Routes",
        "//- app/(a)/x/page.tsx
         export default () => 1;
         //- app/@side/x/page.tsx
         export default () => 2;
         //- pages/x.tsx
         export default () => 3;
         //- app/empty/page.tsx
         export const title = '';
         //- app/api/lower/route.ts
         export const get = () => {};
         //- app/api/old/route.ts
         exports.GET = () => {};
         //- pages/api/[id].ts
         export default () => 4;",
        &expect![[r#"
            | `/api/:id` (`pages/api/[id].ts`) | see source |
            | `/api/lower` | none |
            | `/api/old` | see source |
            | `/empty` | GET |
            | `/x` (`app/(a)/x/page.tsx`) | GET |
            | `/x` (`pages/x.tsx`) | GET |
            route-conflict app/(a)/x/page.tsx:1:8
            no-handler app/api/lower/route.ts:1:1
            no-default-export app/empty/page.tsx:1:1
            route-conflict pages/x.tsx:1:8"#]],
    );
}

#[test]
fn the_base_path_is_read_through_functions_and_plugins_or_called_unknown() {
    let configs = [
        "module.exports = { basePath: '/a' };",
        "const withMDX = require('@next/mdx')(); module.exports = withMDX({ basePath: '/a' });",
        "import { a, b } from 'x'; const c = { basePath: '/a' }; export default a(b(c), {});",
        "const c = { basePath: '/a' }; export default async function (phase) { return c; }",
        "module.exports = require('compose')([], { basePath: '/a' });",
        "module.exports = () => { const all = [a, b]; return all.reduce(apply, { basePath: '/a' }); };",
        "export default process.env.X ? one : other;",
        "export default { basePath: process.env.BASE };",
        "module.exports = {}; if (x) module.exports.basePath = '/a';",
        "const c = { basePath: '/a' }; c.basePath = '/b'; export default c;",
        "const own = (c) => ({ ...c, basePath: '/b' }); export default own({ basePath: '/a' });",
        "export { default } from '@acme/config';",
    ];
    let rows = configs.map(|config| {
        let fixture =
            app(&format!("//- next.config.js\n{config}\n//- app/page.tsx\nexport default 1;"));
        section(&fixture, "Routes").join(" ")
    });
    expect![[r#"
        | `/a` | GET | Files' paths, links and matchers leave out the base path `/a`.
        | `/a` | GET | Files' paths, links and matchers leave out the base path `/a`.
        | `/a` | GET | Files' paths, links and matchers leave out the base path `/a`.
        | `/a` | GET | Files' paths, links and matchers leave out the base path `/a`.
        | `/a` | GET | Files' paths, links and matchers leave out the base path `/a`.
        | `/a` | GET | Files' paths, links and matchers leave out the base path `/a`.
        | `/` | GET |
        | `<unknown>` | GET | `<unknown>` stands for `basePath`, which could not be determined: see `next.config.js`. The list may be partial: not all of `next.config.js` was followed.
        | `<unknown>` | GET | `<unknown>` stands for `basePath`, which could not be determined: see `next.config.js`. The list may be partial: not all of `next.config.js` was followed.
        | `<unknown>` | GET | `<unknown>` stands for `basePath`, which could not be determined: see `next.config.js`. The list may be partial: not all of `next.config.js` was followed.
        | `/b` | GET | Files' paths, links and matchers leave out the base path `/b`.
        | `<unknown>` | GET | `<unknown>` stands for `basePath`, which could not be determined: see `next.config.js`. See `next.config.js` for URLs from `redirects`, `rewrites`. The list may be partial: not all of `next.config.js` was followed."#]].assert_eq(&rows.join("\n"));
}

#[test]
fn a_computed_base_path_is_unknown_and_may_be_any_start_of_a_request() {
    let kit = r#"//- package.json
        { "dependencies": { "@sveltejs/kit": "2.0.0" } }
        //- svelte.config.js
        export default { kit: { paths: { base: base() } } };
        //- src/routes/teas/+page.svelte"#;
    let astro = r#"//- package.json
        { "dependencies": { "astro": "5.0.0" } }
        //- astro.config.mjs
        export default { base: base() };
        //- src/pages/teas.astro"#;
    let next = "//- next.config.js
        module.exports = { basePath: base() };
        //- app/teas/page.tsx
        export default 1;";
    for files in [next, kit, astro] {
        let fixture =
            Fixture::next(&format!("{files}\n//- AGENTS.md\nVisit the page `/shop/teas`."));
        fixture.check([], &expect![""]);
        let found = fixture.db.guides()[0].find_route("/shop/teas");
        assert_eq!(found[0].route.url, "<unknown>/teas");
    }
}

#[test]
fn islands_are_the_client_components_that_server_code_imports() {
    check(
        "Islands",
        "//- app/page.tsx
         import { Cart, Menu, useCart, Limits } from '../components';
         import Other from './cart';
         import * as Ui from '../components/ui';
         const Lazy = dynamic(() => import('../components/Lazy'));
         export default () => <Cart><Menu /><Other /><Ui.Tabs /></Cart>;
         //- app/cart.jsx
         'use client';
         export default function Cart({ items, open = false }) {}
         //- components/index.ts
         export * from './Cart';
         export { default as Menu } from './Menu';
         //- components/Cart.tsx
         // A comment may come first.
         'use client';
         import { Inner } from './ui';
         export const Cart = (props: { id: string }) => <Inner />;
         export const Unused = () => null, useCart = () => 1, Limits = {};
         //- components/Menu.tsx
         import x from 'x';
         'use client';
         export default function Menu() {}
         //- components/Lazy.tsx
         'use client';
         export default function Lazy() {}
         //- components/ui.tsx
         'use client';
         export { Tabs } from 'tabs';
         export const Inner = () => null;
         //- pages/old.tsx
         import { Inner } from '../components/ui';
         export default () => <Inner />;",
        &expect![[r#"
            | `Cart` (`app/cart.jsx`) | `items` (see source), `open?` (see source) | `app/page.tsx` |
            | `Cart` (`components/Cart.tsx`) | `id: string` | `app/page.tsx` |
            | `Lazy` (`components/Lazy.tsx`) | none | `app/page.tsx` |
            | `Tabs` (`components/ui.tsx`) | see source | `app/page.tsx` |"#]],
    );
}

#[test]
fn actions_have_the_directive_in_their_file_or_their_body() {
    let files = "//- app/actions.ts
         'use server';
         export type State = {};
         /** Saves a tea. */
         export async function save() {}
         export const remove = guarded(async () => {});
         async function hidden() {}
         //- lib/mixed.ts
         export async function inline() { 'use server'; db.clear(); }
         export async function plain() { log('use server'); }";
    check(
        "Actions",
        files,
        &expect![[r#"
        | `inline` (`lib/mixed.ts`) | |
        | `remove` (`app/actions.ts`) | |
        | `save` (`app/actions.ts`) | Saves a tea. |"#]],
    );
}

#[test]
fn the_proxy_has_its_matcher_and_is_a_plain_file_before_version_16() {
    let mut fixture = app("//- proxy.ts
         /** Signs users in. */
         export function proxy() {}
         export const config = { matcher: ['/a/:path*', { source: '/b' }] };")
    .with_rows();
    fixture.check(
        section(&fixture, "Middleware"),
        &expect!["| `proxy` | Signs users in. | `/a/:path*`, `/b` |"],
    );
    fixture.replace("package.json", "16.0.0", "^15.1.0");
    assert_eq!(fixture.app().middleware, []);
}

#[test]
fn env_vars_come_from_reads_and_t3_schemas() {
    check(
        "Env vars",
        "//- env.js
         import { createEnv } from '@t3-oss/env-nextjs';
         import { z } from 'zod';
         const text = z.string().min(1);
         export const env = createEnv({
           server: {
             // Where the data is.
             DATABASE_URL: text.url(),
             RETRIES: z.coerce.number().default(3).describe('How often to try.'),
             EITHER: z.string().or(other),
           },
           client: { NEXT_PUBLIC_SITE: text.optional() },
           runtimeEnv: { DATABASE_URL: process.env.DATABASE_URL },
         });
         //- .env.example
         KEY=
         //- next.config.js
         module.exports = { env: { BUILT: 'now' } };
         //- app/page.tsx
         import { env } from '../env';
         export default () => [env.DATABASE_URL, process.env.KEY, process.env.BUILT,
           process.env.NEXT_RUNTIME, process.env.PORT || 3000, process.env.STRAY];",
        &expect![[r#"
            | `BUILT` | see source | see source | `app/page.tsx` |
            | `DATABASE_URL` | required, server-side | Where the data is. | `app/page.tsx` |
            | `EITHER` | server-side | see source | |
            | `KEY` | see source | see source | `app/page.tsx` |
            | `NEXT_PUBLIC_SITE` | optional | see source | |
            | `PORT` | optional | see source | `app/page.tsx` |
            | `RETRIES` | optional, server-side | How often to try. | |
            | `STRAY` | see source | see source | `app/page.tsx` |
            undeclared-env app/page.tsx:3:65"#]],
    );
}

#[test]
fn a_library_is_no_app_but_a_config_alone_makes_one() {
    let mut fixture = app("//- app/page.tsx\nexport default 1;");
    fixture.replace("package.json", "dependencies", "devDependencies");
    assert_eq!(fixture.db.apps(), []);
    fixture.write("next.config.mjs", "export default {};");
    assert_eq!(fixture.app().framework, "next");
    assert_eq!(fixture.db.apps(), fixture.cold().apps());
}

#[test]
fn a_config_left_over_from_a_former_framework_makes_no_app() {
    for (config, package) in [("next.config.ts", "next"), ("astro.config.ts", "astro")] {
        let mut fixture = Fixture::new("//- src/pages/Home.tsx\nexport default 1;");
        fixture.write(config, "export default {};");
        for (build, dependency, is_app) in [
            ("tsc && vite build", "react", false),
            ("vite build", package, true),
            ("blitz build", "blitz", true),
        ] {
            let text = format!(
                r#"{{ "scripts": {{ "build": "{build}" }}, "dependencies": {{ "{dependency}": "1" }} }}"#
            );
            fixture.write("package.json", &text);
            assert_eq!(fixture.db.apps().len(), usize::from(is_app), "{config}: {text}");
        }
    }
}
