//! After any edits, a database that followed them says what a new one says.

use super::fixture::Fixture;
use super::fuzz::for_each_seed;
use crate::Database;

/// Files that can take each other's names, and the texts that they may have.
type Kind = (&'static [&'static str], &'static [&'static str]);

const PATTIES: &[Kind] = &[
    (
        &["app/routes/api/a.ts", "app/routes/api/a/index.ts", "site/routes/api/[id].ts"],
        &["export * from '@lib';", "export * from '../../lib';", "export function GET( {"],
    ),
    (
        &["app/lib.ts", "app/lib.tsx", "app/lib/index.ts", "shared/lib.ts"],
        &[
            "export const GET = () => process.env.KEY; export type Props = { a: 1 };",
            "/** Logs. */ export function PUT() {} export interface Props { b?: Date }",
            "export * from '@lib'; export * from './routes/api/a';",
        ],
    ),
    (
        &["app/islands/Cart.tsx", "app/routes/index.tsx", "site/islands/Cart.tsx"],
        &[
            "import type { Props } from '@lib'; export default (props: Props) => <p />;",
            "import Cart from '../islands/Cart'; export default () => <Cart />;",
        ],
    ),
    (
        &["app/tools/brew.ts", "app/agents/brew.ts", "app/middleware.ts"],
        &[
            "export default { name: 'brew', tools: ['brew'] };",
            "export { PUT as default } from '@lib';",
        ],
    ),
    (
        &["tsconfig.json", "app/tsconfig.json", "base.json"],
        &[
            r#"{ "compilerOptions": { "paths": { "@lib": ["./app/lib"] } } }"#,
            r#"{ "compilerOptions": { "paths": { "@lib": ["./shared/lib"] } } }"#,
            r#"{ "extends": "./base.json" }"#,
            "<<<<<<< HEAD",
        ],
    ),
    (
        &["patties.config.ts", "patties.config.js"],
        &["export default { appDir: './site' };", "export default { secrets: ['KEY'] };", "{{"],
    ),
];

const NEXT: &[Kind] = &[
    (
        &[
            "app/api/a/route.ts",
            "app/(g)/api/a/route.ts",
            "app/api/[id]/route.ts",
            "pages/api/a.ts",
        ],
        &[
            "export * from '@/lib';",
            "import { guard } from '@/lib'; export const POST = guard(() => process.env.KEY);",
            "export default (req) => { if (req.method === 'PUT') return 1; };",
            "export function GET( {",
        ],
    ),
    (
        &[
            "app/page.tsx",
            "app/[[...s]]/page.tsx",
            "app/layout.tsx",
            "pages/index.tsx",
            "ui/box.tsx",
        ],
        &[
            "import { Box } from '@/ui/box'; export default () => <Box />;",
            "import { Dial } from '@acme/ui'; export default () => <Dial />;",
            "'use client'; export const Box = (props: { a: 1 }) => <p />;",
            "'use server'; import { guard } from '@/lib'; export const save = guard(async () => 1);",
        ],
    ),
    (
        &["next.config.js", "next.config.ts", "middleware.ts", "proxy.ts"],
        &[
            "export default { basePath: '/shop' };",
            "module.exports = { pageExtensions: ['tsx'] };",
            "export const config = { matcher: '/api' }; export default () => 1;",
            "{{",
        ],
    ),
];

const SVELTEKIT: &[Kind] = &[
    (
        &["src/routes/a/+server.ts", "src/routes/[id]/+page.server.ts", "src/hooks.server.ts"],
        &[
            "export * from '$lib';",
            "import { KEY } from '$env/static/private'; export const GET = () => KEY;",
            "export const actions = { default: () => 1, save: () => 2 }; export const handle = () => 1;",
        ],
    ),
    (
        &[
            "src/routes/+page.svelte",
            "src/routes/[id]/+page.svelte",
            "src/routes/(g)/a/+page.svelte",
        ],
        &[
            "<p>Tea</p>",
            "<script>import { env } from '$env/dynamic/public';</script>{env.PUBLIC_A}",
        ],
    ),
    (
        &["svelte.config.js"],
        &[
            "export default { kit: {} };",
            "export default { kit: { paths: { base: '/shop' } } };",
            "{{",
        ],
    ),
];

const ASTRO: &[Kind] = &[
    (
        &["src/pages/a.ts", "src/pages/[id].ts", "src/middleware.ts"],
        &[
            "export * from '../lib';",
            "export const ALL = () => import.meta.env.KEY, onRequest = ALL;",
        ],
    ),
    (
        &["src/pages/index.astro", "src/pages/a.astro", "src/pages/_b.astro", "src/pages/a.md"],
        &[
            "---\nimport Box from '../Box';\n---\n<Box client:load />",
            "<p>{import.meta.env.PUBLIC_A}</p>",
        ],
    ),
    (
        &["src/Box.tsx", "src/Box.jsx"],
        &["export default ({ a }) => <p />;", "export default () => ("],
    ),
    (
        &["astro.config.mjs", "astro.config.ts"],
        &["export default {};", "export default { base: '/shop', srcDir: './site' };", "{{"],
    ),
];

/// What any app may have.
const SHARED: &[Kind] = &[
    (
        &["lib.ts", "lib/index.ts", "src/lib.ts", "src/lib/index.ts"],
        &[
            "export const guard = (f) => f, GET = () => process.env.KEY;",
            "import { tool } from 'ai'; export const PUT = () => ({ tools: { brew: tool({}) } });",
            "import { createEnv } from '@t3-oss/env-core'; export const env = createEnv({ server: { KEY: z.string() } });",
        ],
    ),
    (&["tsconfig.json"], &[r#"{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }"#, "{}"]),
    (
        &[".agents-md.json"],
        &[r#"{ "sections": { "routes": "file" } }"#, r#"{ "targets": "MAP.md" }"#, "["],
    ),
    (&[".env.example", ".gitignore"], &["# Signs.\nKEY=", ".env.example\nlib/"]),
    (
        &["AGENTS.md", "CLAUDE.md"],
        &[
            "Prose.",
            "See `app/lib.ts`, `shared/` and `GET /api/a`.",
            "<!-- patties:manifest-start -->\n<!-- patties:manifest-end -->",
        ],
    ),
];

const WORKSPACE: &[Kind] = &[
    (
        &["package.json"],
        &[r#"{ "workspaces": ["apps/*", "packages/*"] }"#, r#"{ "workspaces": ["apps/a"] }"#, "{"],
    ),
    (&["pnpm-workspace.yaml"], &["packages: [apps/*, packages/*]", "packages:\n  - apps/b"]),
    (
        &["packages/ui/package.json"],
        &[r#"{ "name": "@acme/ui", "main": "dial.tsx" }"#, r#"{ "name": "@acme/ui" }"#],
    ),
    (
        &["packages/ui/dial.tsx", "packages/ui/index.tsx"],
        &["'use client'; export const Dial = () => process.env.DIAL;", "export * from './dial';"],
    ),
];

#[test]
fn in_a_patties_app() {
    check("", &[("", PATTIES), ("", SHARED)]);
}

#[test]
fn in_a_next_app() {
    check(&next_app(""), &[("", NEXT), ("", SHARED)]);
}

#[test]
fn in_a_sveltekit_app() {
    check(&sveltekit_app(""), &[("", SVELTEKIT), ("", SHARED)]);
}

#[test]
fn in_an_astro_app() {
    let app = r#"//- package.json
        { "dependencies": { "astro": "5.0.0" } }
        //- astro.config.mjs
        export default {};
        //- src/pages/home.astro"#;
    check(app, &[("", ASTRO), ("", SHARED)]);
}

#[test]
fn in_a_monorepo() {
    let root = "//- package.json\n{ \"workspaces\": [\"apps/*\", \"packages/*\"] }\n";
    let apps = [root, &next_app("apps/a/"), &sveltekit_app("apps/b/")].concat();
    let (a, b) = ("apps/a/", "apps/b/");
    check(&apps, &[("", WORKSPACE), ("", SHARED), (a, NEXT), (a, SHARED), (b, SVELTEKIT)]);
}

fn next_app(folder: &str) -> String {
    let package = r#"{ "dependencies": { "next": "16.0.0", "ai": "5", "@acme/ui": "*" } }"#;
    format!(
        "//- {folder}package.json\n{package}\n//- {folder}app/home/page.tsx\nexport default () => 1;\n"
    )
}

fn sveltekit_app(folder: &str) -> String {
    let package = r#"{ "devDependencies": { "@sveltejs/kit": "2.20.0" } }"#;
    format!(
        "//- {folder}package.json\n{package}\n//- {folder}svelte.config.js\nexport default {{}};\n\
         //- {folder}src/app.html\n//- {folder}src/routes/home/+page.svelte\n"
    )
}

/// Each of `edits` is a folder, with the kinds of file that come and go in it.
fn check(start: &str, edits: &[(&str, &[Kind])]) {
    let all_of = |db: &Database| {
        let outputs = db.plan().outputs.iter().map(|it| (it.path.clone(), it.body.clone()));
        (outputs.collect::<Vec<_>>(), db.inventory())
    };
    let kinds = edits.iter().flat_map(|(folder, kinds)| kinds.iter().map(move |it| (folder, it)));
    let kinds: Vec<_> = kinds.collect();
    for_each_seed(4, |rng| {
        let mut fixture = Fixture::new(start);
        assert!(fixture.db.has_apps());
        for _ in 0..40 {
            for _ in 0..rng.u8(1..4) {
                let (folder, (files, texts)) = *rng.choice(&kinds).unwrap();
                let [file, other] =
                    [(); 2].map(|()| format!("{folder}{}", rng.choice(*files).unwrap()));
                if rng.u8(..3) > 0 {
                    fixture.write(&file, rng.choice(*texts).unwrap());
                } else if let Some(text) = fixture.remove(&file).filter(|_| rng.bool()) {
                    fixture.write(&other, &text);
                }
            }
            assert_eq!(all_of(&fixture.db), all_of(&fixture.cold()));
        }
    });
}
