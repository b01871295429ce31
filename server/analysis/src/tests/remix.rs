//! Remix's configs. `tests/frameworks/remix` holds its file names against Remix's own table.

use expect_test::expect;

use super::fixture::Fixture;
use super::servers::{app, check};

#[test]
fn an_app_with_its_own_express_server_is_remix() {
    let fixture = Fixture::new(
        r#"//- package.json
           {"name":"shop","scripts":{"start":"node server.js"},"dependencies":{"express":"4.19.0","@remix-run/express":"2.16.0","@remix-run/react":"2.16.0","zod":"3.23.0"},"devDependencies":{"@remix-run/dev":"2.16.0"}}
           //- server.js
           import express from "express";
           import { createRequestHandler } from "@remix-run/express";
           const app = express();
           app.get("/ping", (req, res) => res.end());
           app.all("*", createRequestHandler({ build: await import("./build/server/index.js") }));
           app.listen(process.env.PORT);
           //- app/config.server.ts
           import { z } from "zod";
           export const config = z.object({ DB_URL: z.string() }).parse(process.env);
           //- app/routes/api.bikes.ts
           import { config } from "../config.server";
           export const loader = () => config.DB_URL.length;"#,
    );
    let app = fixture.app();
    assert_eq!(app.framework, "remix");
    assert_eq!(app.env.iter().map(|it| &it.name).collect::<Vec<_>>(), ["DB_URL", "PORT"]);
    check(
        &fixture,
        expect![[r#"
        /* GET, POST, PUT, DELETE, PATCH, OPTIONS, HEAD
        /api/bikes GET
        /ping GET"#]],
    );
}

fn with_options(options: &str) -> Fixture {
    let files = format!(
        "//- vite.config.ts
         import {{ vitePlugin as remix }} from '@remix-run/dev';
         import {{ preset, shared }} from 'elsewhere';
         export default ({{ mode }}) => ({{ plugins: [mode === 'test' ? null : remix({options})] }});
         //- app/root.tsx
         //- app/routes.ts
         import {{ route }} from '@remix-run/route-config';
         export default [route('listed', 'routes/teas.ts')];
         //- app/guard.ts
         export const withUser = (inner) => inner;
         //- app/routes/teas.ts
         import {{ withUser }} from '../guard';
         export const action = withUser(() => null);"
    );
    app("@remix-run/dev", &files)
}

#[test]
fn the_vite_plugin_has_the_options() {
    check(&with_options("{ basename: '/shop' }"), expect!["/shop/teas POST [withUser]"]);
    check(
        &with_options("{ future: { v3_routeConfig: true } }"),
        expect!["/listed POST [withUser]"],
    );
}

#[test]
fn options_that_are_not_followed_are_doubts() {
    check(
        &with_options("{ presets: [preset()], routes: shared.routes }"),
        expect![[r#"
        /teas POST [withUser]
        vite.config.ts: a preset may add routes
        vite.config.ts: an entry could not be followed"#]],
    );
    check(
        &with_options("shared"),
        expect![[r#"
            <unknown>/listed POST [withUser]
            app/routes.ts: the options of Remix could not be read"#]],
    );
}

#[test]
fn the_folders_of_version_1_are_not_guessed() {
    let fixture = Fixture::new(
        r#"//- package.json
           { "devDependencies": { "@remix-run/dev": "^1.19.0" } }
           //- app/routes/index.tsx
           export default () => null;"#,
    );
    check(&fixture, expect!["package.json: the route folders of Remix 1 are not read"]);
}
