//! Models, schedules and rewrites.

use expect_test::{Expect, expect};

use super::fixture::Fixture;

fn check(heading: &str, files: &str, expected: &Expect) {
    let fixture = Fixture::next(files).with_rows();
    fixture.check(fixture.section(heading), expected);
}

#[test]
fn prisma_models_come_from_a_folder() {
    check(
        "Data",
        r#"//- prisma/schema/shop.prisma
           // model Old {
           enum Kind {
             GREEN
           }
           model Tea {
             id    Int      @id // The key.
             name  String?  @default("a}")
             tags  String[]
             /* gone Int
             */
             @@map("teas")
           }
           //- prisma/schema/user.prisma
           model User {
             id Int @id
           }
           //- prisma/migrations/1/migration.sql
           //- lib/db.ts
           import { PrismaClient } from '@prisma/client';
           const create = () => new PrismaClient();
           export const db = globalThis.db ?? create();"#,
        &expect![[r#"
            The Prisma schema is in `prisma/schema/`. The client is `db`, from `lib/db.ts`.
            | Model | Table | Fields |
            | `Tea` | `teas` | `id: Int`, `name?: String`, `tags: String[]` |
            | `User` | | `id: Int` |
            Migrations are in `prisma/migrations/`."#]],
    );
}

#[test]
fn a_sibling_package_may_hold_the_schema() {
    check(
        "Data",
        r#"//- package.json
           { "workspaces": ["web", "db"] }
           //- web/package.json
           { "dependencies": { "next": "16.0.0", "@shop/db": "*" } }
           //- web/app/page.tsx
           export default () => null;
           //- db/package.json
           { "name": "@shop/db" }
           //- db/prisma.config.ts
           import path from 'node:path';
           import { defineConfig } from 'prisma/config';
           export default defineConfig({ schema: path.join('src', 'main.prisma') });
           //- db/src/main.prisma
           model Tea {
             id Int @id
           }"#,
        &expect![[r#"
            The Prisma schema is in `../db/src/main.prisma`.
            | Model | Table | Fields |
            | `Tea` | | `id: Int` |"#]],
    );
}

#[test]
fn drizzle_tables_come_from_the_files_of_its_config() {
    check(
        "Data",
        r#"//- drizzle.config.ts
           import { defineConfig } from 'drizzle-kit';
           export default defineConfig({ schema: './db/schema/*.ts', out: './db/migrations' });
           //- db/migrations/0.sql
           //- db/schema/teas.ts
           import { pgTable, pgSchema, serial, text, integer } from 'drizzle-orm/pg-core';
           import { more } from 'elsewhere';
           const stamps = { created: integer().notNull() }, id = () => serial();
           export const teas = pgTable('tea', { id: serial('id'), tags: text().array(), ...stamps }).enableRLS();
           export const logs = pgSchema('audit').table('log', { id: id(), ...more });
           //- db/schema/users.ts
           import { pgTableCreator } from 'drizzle-orm/pg-core';
           export const createTable = pgTableCreator((name) => `shop_${name}`);
           export const users = createTable('user', (d) => ({ id: d.integer().primaryKey(), name: d.varchar() }));
           //- lib/db.ts
           import { drizzle } from 'drizzle-orm/node-postgres';
           export default drizzle('');"#,
        &expect![[r#"
            The Drizzle schema is in `db/schema/`. The client is the default export of `lib/db.ts`.
            | Model | Table | Fields |
            | `logs` | `audit.log` | `id` (see source), others (see source) |
            | `teas` | `tea` | `id: serial`, `tags?: text[]`, `created: integer` |
            | `users` | `shop_user` | `id: integer`, `name?: varchar` |
            Migrations are in `db/migrations/`."#]],
    );
}

#[test]
fn a_cron_needs_a_route_that_answers_get() {
    check(
        "Jobs",
        r#"//- vercel.json
           { "rewrites": [{ "source": "/old/:x", "destination": "/" }], "crons": [
             { "path": "/api/restock/green?all=1", "schedule": "0 5 * * *" },
             { "path": "/api/mail", "schedule": "* * * * *" },
             { "path": "/api/gone", "schedule": "* * * * *" },
             { "path": "/old/job", "schedule": "* * * * *" }] }
           //- app/api/restock/[kind]/route.ts
           export const GET = () => 1;
           //- app/api/mail/route.ts
           export const POST = () => 1;"#,
        &expect![[r#"
            Add a scheduled job to `crons` in `vercel.json`. Vercel sends a GET request to its path.
            | Job | Schedule | Zone |
            | `/api/gone` | `* * * * *` | UTC |
            | `/api/mail` | `* * * * *` | UTC |
            | `/api/restock/green?all=…` | `0 5 * * *` | UTC |
            | `/old/job` | `* * * * *` | UTC |
            unserved-schedule vercel.json:3:12
            unserved-schedule vercel.json:4:12"#]],
    );
}

#[test]
fn a_broken_input_keeps_the_last_block() {
    for (file, text) in
        [("vercel.json", "{ \"crons\": [ "), ("prisma/schema.prisma", "<<<<<<< ours\nmodel A {\n}")]
    {
        let fixture = Fixture::next(&format!("//- {file}\n{text}"));
        assert!(fixture.db.plan().outputs.is_empty());
        assert!(fixture.db.first_unread().unwrap().contains(file));
    }
}

#[test]
fn rewrites_and_redirects_are_read_as_far_as_they_are_written_out() {
    let fixture = Fixture::next(
        "//- next.config.js
         const docs = { source: '/docs/:path*', destination: process.env.DOCS };
         module.exports = {
           redirects: async () => [{ source: '/old', destination: '/new', has: [{ type: 'host' }] }],
           async rewrites() { return { beforeFiles: [docs], fallback: others() }; },
         };",
    ).with_rows();
    fixture.check(
        [fixture.section("Rewrites"), fixture.section("Routes").split_off(1)].concat(),
        &expect![[r#"
            Add one to `redirects` or `rewrites` in `next.config.js`.
            | Path | Is |
            | `/old` | redirected to `/new`, for some requests |
            | `/docs/:path*` | rewritten to a computed address |
            See `next.config.js` for URLs from `rewrites`."#]],
    );
}
