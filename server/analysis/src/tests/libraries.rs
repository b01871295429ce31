//! What libraries and React Router's helpers give, and what they leave in doubt.

use agentsmap_db::project;
use agentsmap_frameworks::apps;

use super::fixture::Fixture;

/// A Next.js app that depends on `package`.
fn using(package: &str, files: &str) -> Fixture {
    let dependencies = format!(r#"{{ "next": "16.0.0", "{package}": "*" }}"#);
    Fixture::new(&format!(
        "//- package.json\n{{ \"dependencies\": {dependencies} }}
         //- app/page.tsx\nexport default () => null;\n{files}"
    ))
}

fn tables(fixture: &Fixture) -> Vec<String> {
    let models = fixture.app().models.into_iter();
    models.map(|it| format!("{} {}", it.name, it.table.as_deref().unwrap_or("?"))).collect()
}

fn doubts(fixture: &Fixture) -> Vec<String> {
    let db = &fixture.db;
    let doubts = apps::model(db, apps::all(db)[0]).notes.doubts.iter();
    doubts.map(|it| format!("{}: {}", project::relative(db, it.file), it.reason)).collect()
}

#[test]
fn drizzle_1_has_more_ways_to_make_a_table() {
    let fixture = using(
        "drizzle-orm",
        r#"//- drizzle.config.ts
           export default { schema: "./db" };
           //- db/schema.ts
           import { pgTable, snakeCase } from "drizzle-orm/pg-core";
           export const teas = pgTable.withRLS("teas", {});
           export const cups = snakeCase.table("cups", {});
           export const shop = snakeCase.schema("shop");
           export const lids = shop.table("lids", {});"#,
    );
    assert_eq!(tables(&fixture), ["cups cups", "lids shop.lids", "teas teas"]);
    assert_eq!(doubts(&fixture), [""; 0]);
}

#[test]
fn drizzle_tables_are_found_with_any_config_or_none() {
    let schema = r#"//- db/table.ts
        import { pgTableCreator } from "drizzle-orm/pg-core";
        export const table = pgTableCreator((name) => `shop_${name}`);
        //- db/cups.ts
        import { table } from "./table";
        export const cups = table("cups", (t) => ({ id: t.integer() }));"#;
    for config in [
        "",
        "//- drizzle.config.json\n{ \"schema\": \"./db/*.ts\" }",
        "//- drizzle.config.ts\nexport default { schema: ['./db'] };",
        "//- drizzle.config.ts\nexport default { schema: find() };",
    ] {
        let fixture = using("drizzle-orm", &format!("{schema}\n{config}"));
        assert_eq!(tables(&fixture), ["cups shop_cups"], "{config}");
    }
}

#[test]
fn a_table_from_a_factory_is_a_doubt() {
    let fixture = using(
        "drizzle-orm",
        r#"//- db/schema.ts
           import { pgTable } from "drizzle-orm/pg-core";
           export const teas = pgTable("teas", {});
           const make = (name) => { return pgTable(name, {}); };
           export const cups = make("cups");"#,
    );
    assert_eq!(tables(&fixture), ["teas teas"]);
    assert_eq!(
        doubts(&fixture),
        ["db/schema.ts: a table is declared elsewhere than in a top-level constant"]
    );
}

#[test]
fn prisma_is_told_of_its_schema_in_many_ways() {
    let eight = |contract: &str| {
        format!(
            "//- prisma.config.ts
             import {{ definePrismaConfig }} from 'prisma/config';
             import {{ defineConfig, prisma7Schema }} from '@prisma/orm-postgres/config';
             export default definePrismaConfig({{ orm: defineConfig({{ contract: {contract} }}) }});"
        )
    };
    let script = |flag: &str| {
        format!(
            r#"//- package.json
               {{ "dependencies": {{ "next": "16.0.0" }}, "scripts": {{ "db": "prisma generate {flag}" }} }}"#
        )
    };
    for config in [
        eight("'./db/shop.prisma'"),
        eight("{ path: 'db/shop.prisma' }"),
        eight("prisma7Schema('db')"),
        script("--schema=./db/shop.prisma"),
        script("--schema db"),
        "//- .config/prisma.ts\nexport default { schema: '../db' };".to_owned(),
        "//- prisma7.config.cts\nexport default { schema: 'db' };".to_owned(),
    ] {
        let fixture = using("prisma", &format!("//- db/shop.prisma\nmodel Tea {{\n}}\n{config}"));
        assert_eq!(
            (tables(&fixture), doubts(&fixture)),
            (vec!["Tea Tea".into()], vec![]),
            "{config}"
        );
    }
}

#[test]
fn a_prisma_model_that_inherits_is_partial() {
    let schema =
        "//- prisma/schema.prisma\nmodel Bug {\n@@base(Task, \"bug\")\n}\nmodel Tea {\n+Dated\n}";
    let fixture = using("prisma", schema);
    assert_eq!(tables(&fixture), ["Bug ?", "Tea Tea"]);
    assert!(fixture.app().models.iter().all(|it| it.partial));
}

#[test]
fn a_computed_prisma_schema_is_a_doubt() {
    let files = "//- prisma/schema.prisma\nmodel Tea {\n}
                 //- prisma.config.ts\nexport default { schema: find() };";
    assert_eq!(
        doubts(&using("prisma", files)),
        ["prisma.config.ts: the schema's path could not be determined"]
    );
}

#[test]
fn an_orm_without_a_model_is_a_doubt() {
    for (package, orm) in [("prisma", "Prisma"), ("drizzle-orm", "Drizzle"), ("typeorm", "TypeORM")]
    {
        let expected = format!("package.json: it depends on {orm}, and no model of that was found");
        assert_eq!(doubts(&using(package, "")), [expected]);
    }
}

#[test]
fn only_parse_makes_a_variable_required() {
    let fixture = using(
        "zod",
        r#"//- app/env.ts
           import { z } from "zod";
           const dropBlank = (all) => Object.fromEntries(Object.entries(all).filter(([, it]) => it));
           export const core = z.object({ BUCKET: z.string(), REGION: z.string().optional() }).parse(dropBlank(process.env));
           export const sms = z.object({ SMS_TOKEN: z.string() }).safeParse(process.env);
           export const settings = z.object({ port: z.string() }).parse(toSettings(process.env));"#,
    );
    let found: Vec<_> = fixture.app().env.into_iter().map(|it| (it.name, it.required)).collect();
    let expected = [("BUCKET", Some(true)), ("REGION", Some(false)), ("SMS_TOKEN", None)];
    assert_eq!(found, expected.map(|(name, required)| (name.to_owned(), required)));
}

#[test]
fn an_entry_of_imports_may_lead_to_another_package() {
    let fixture = Fixture::new(
        r##"//- package.json
            { "workspaces": ["apps/*", "packages/*"] }
            //- apps/web/package.json
            { "dependencies": { "next": "16.0.0", "@acme/ui": "*" }, "imports": { "#ui/*": "@acme/ui/*" } }
            //- apps/web/app/page.tsx
            import { Dial } from "#ui/dial";
            export default () => <Dial />;
            //- packages/ui/package.json
            { "name": "@acme/ui", "exports": { "./*": "./src/*.tsx" } }
            //- packages/ui/src/dial.tsx
            "use client";
            export function Dial() { return <b />; }"##,
    );
    assert_eq!(fixture.app().islands.iter().map(|it| &it.name).collect::<Vec<_>>(), ["Dial"]);
}

fn react_router(routes: &str) -> Fixture {
    Fixture::new(&format!(
        r#"//- package.json
           {{ "dependencies": {{ "@react-router/dev": "7.0.0" }} }}
           //- app/root.tsx
           //- app/shell.tsx
           //- app/routes/teas.tsx
           export default () => null;
           //- app/routes.ts
           import {{ layout, prefix, route }} from "@react-router/dev/routes";
           import {{ remixRoutesOptionAdapter as adapt }} from "@react-router/remix-routes-option-adapter";
           import {{ flatRoutes }} from "remix-flat-routes";
           const teas = route("/teas", "routes/teas.tsx");
           export default {routes};"#
    ))
}

#[test]
fn react_router_keeps_a_prefix_and_a_base_path() {
    for routes in [
        "[layout('shell.tsx', [...prefix('shop', [teas])])]",
        "prefix('shop', [layout('shell.tsx', [teas])])",
        "adapt((define) => flatRoutes('routes', define, { basePath: '/shop' }))",
    ] {
        let fixture = react_router(routes);
        let urls: Vec<_> = fixture.app().routes.into_iter().map(|it| it.url).collect();
        assert_eq!((urls, doubts(&fixture)), (vec!["/shop/teas".into()], vec![]), "{routes}");
    }
}

#[test]
fn an_unread_option_of_file_routes_is_a_doubt() {
    let routes = "adapt((define) => flatRoutes('routes', define, { paramPrefixChar: '@' }))";
    assert_eq!(
        doubts(&react_router(routes)),
        ["app/routes.ts: the option `paramPrefixChar` is not understood"]
    );
}
