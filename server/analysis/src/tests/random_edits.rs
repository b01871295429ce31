//! After any edits, a database that followed them says what a new one says.

use super::fixture::Fixture;
use super::fuzz::for_each_seed;
use crate::Database;

/// Files that can take each other's names, and the texts that they may have.
const KINDS: &[(&[&str], &[&str])] = &[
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

#[test]
fn incremental_equals_cold() {
    let all_of = |db: &Database| {
        let outputs = db.plan().outputs.iter().map(|it| (it.path.clone(), it.body.clone()));
        (outputs.collect::<Vec<_>>(), db.inventory())
    };
    for_each_seed(6, |rng| {
        let mut fixture = Fixture::new("");
        for _ in 0..40 {
            for _ in 0..rng.u8(1..4) {
                let (files, texts) = *rng.choice(KINDS).unwrap();
                let file = rng.choice(files).unwrap();
                if rng.u8(..3) > 0 {
                    fixture.write(file, rng.choice(texts).unwrap());
                } else if let Some(text) = fixture.remove(file).filter(|_| rng.bool()) {
                    fixture.write(rng.choice(files).unwrap(), &text);
                }
            }
            assert_eq!(all_of(&fixture.db), all_of(&fixture.cold()));
        }
    });
}
