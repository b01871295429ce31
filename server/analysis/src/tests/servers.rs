use agentsmap_protocol::{Code, Severity};
use expect_test::{Expect, expect};

use super::fixture::{Fixture, joined, or_unknown};
use super::fuzz::for_each_seed;

pub(super) fn app(package: &str, files: &str) -> Fixture {
    Fixture::new(&format!(
        "//- package.json\n{{ \"dependencies\": {{ \"{package}\": \"*\" }} }}\n{files}"
    ))
}

/// `body` stands between the making of `app` and its `listen`.
pub(super) fn express(body: &str, files: &str) -> Fixture {
    let main =
        format!("import express from 'express';\nconst app = express();\n{body}\napp.listen();");
    app("express", &format!("//- src/main.ts\n{main}\n{files}"))
}

/// The routes, the middleware, the doubts, then the findings.
pub(super) fn check(fixture: &Fixture, expected: Expect) {
    let app = fixture.app();
    let routes = app.routes.iter().map(|it| {
        let mut words = vec![it.url.clone(), or_unknown(it.methods.as_ref().map(joined))];
        words.extend(
            it.handlers
                .iter()
                .filter(|it| !it.wrappers.is_empty())
                .map(|it| format!("[{}]", joined(&it.wrappers))),
        );
        let maybe = it.handlers.iter().filter(|it| !it.maybe.is_empty());
        words.extend(maybe.map(|it| format!("maybe [{}]", joined(&it.maybe))));
        words.extend(it.handlers.iter().any(|it| it.doubted).then(|| "doubted".to_owned()));
        words.extend(it.conditional.then(|| "conditional".to_owned()));
        words.extend(it.defaults.iter().cloned());
        words.join(" ")
    });
    let middleware =
        app.middleware.iter().map(|it| format!("uses {}", or_unknown(it.name.as_ref())));
    let doubts = app.partial.iter().map(|it| format!("{}: {}", it.file, it.reason));
    fixture.check(routes.chain(middleware).chain(doubts), &expected);
}

#[test]
fn a_prefix_that_is_not_known_is_never_dropped() {
    let fixture = express(
        "import { settings } from 'some-config';
         const one = (path) => express.Router().get(path, (req, res) => {});
         app.use(process.env.BASE, one('/bare'));
         app.use(process.env.API ?? '/api', one('/default'));
         app.use(settings.prefix, one('/foreign'));
         app.use(`/v${settings.version}`, one('/part'));
         if (settings.debug) app.use('/debug', one('/maybe'));
         if (false) app.use('/never', one('/never'));",
        "",
    );
    check(
        &fixture,
        expect![[r#"
            /api/default GET API
            /debug/maybe GET conditional
            /v<unknown>/part GET
            <unknown>/bare GET
            <unknown>/foreign GET
            src/main.ts: a part of a URL is not known"#]],
    );
    let remarks = fixture.section("Routes").join("\n");
    assert!(remarks.contains("URLs use the default of `API`."), "{remarks}");
}

#[test]
fn a_router_whose_mount_is_lost_has_an_unknown_prefix() {
    let fixture = express(
        "import fs from 'node:fs';
         for (const name of fs.readdirSync('routes')) app.use('/' + name, require('./routes/' + name));",
        "//- src/routes/teas.js
         module.exports = require('express').Router().get('/:id', (req, res) => {});",
    );
    check(
        &fixture,
        expect![[r#"
            /<unknown>/:id GET doubted
            uses ?
            src/main.ts: a computed value could not be followed
            src/routes/teas.js: a part of a URL is not known"#]],
    );
}

#[test]
fn wrappers_are_the_middleware_on_the_way_to_a_handler() {
    let fixture = express(
        "import { auth, caught, role } from './guards';
         app.use(express.json());
         const admin = express.Router();
         admin.get('/open', (req, res) => {});
         admin.use(role('admin'));
         admin.post('/shut', caught(async (req, res) => {}));
         app.use('/admin', auth, admin);
         const get = (path, ...rest) => app.get(path, ...rest, (req, res) => {});
         get('/passed', auth, role('reader'));
         app.get('/administer', (req, res) => {});",
        "//- src/guards.ts
         export function auth(req, res, next) {}
         export const role = (name) => (req, res, next) => {};
         export const caught = (handler) => (req, res, next) => handler(req, res).catch(next);",
    );
    check(
        &fixture,
        expect![[r#"
        /admin/open GET [auth]
        /admin/shut POST [auth, role, caught]
        /administer GET
        /passed GET [auth, role]
        uses express.json
        uses auth"#]],
    );
}

const AUTH: &str = "//- src/auth.js
    function auth(req, res, next) {}
    module.exports = auth;";

#[test]
fn hono_middleware_covers_what_is_below_only_with_a_star() {
    let fixture = app(
        "hono",
        "//- src/main.ts
         import { Hono } from 'hono';
         const app = new Hono(), end = (c) => {}, auth = (c, next) => {};
         app.use('/', auth).use('/a', auth).use('/b/*', auth).use('/c/*/d', auth);
         app.route('/e', new Hono().use(auth).get('/f', end));
         for (const path of ['/', '/a', '/a/1', '/b', '/b/1', '/c/1/d', '/c/1/e']) app.get(path, end);
         app.fire();",
    );
    check(
        &fixture,
        expect![[r#"
            / GET [auth]
            /a GET [auth]
            /a/1 GET
            /b GET [auth]
            /b/1 GET [auth]
            /c/1/d GET [auth]
            /c/1/e GET
            /e/f GET [auth]
            uses auth
            uses auth
            uses auth
            uses auth
            breaks-convention src/main.ts:5:32
            breaks-convention src/main.ts:5:64"#]],
    );
}

#[test]
fn middleware_that_may_not_run_is_never_said_to() {
    let fixture = express(
        "import morgan from 'morgan';
         const auth = require('./auth'), end = (req, res) => {};
         if (process.env.DEV) app.use(morgan());
         app.get('/health', end);
         const maybe = express.Router();
         if (process.env.STRICT) maybe.use(auth);
         app.use('/maybe', maybe.get('/', end));
         app.use(auth);
         app.get('/late', end);",
        AUTH,
    );
    check(
        &fixture,
        expect![[r#"
            /health GET
            /late GET [auth]
            /maybe GET maybe [auth]
            uses morgan
            uses auth"#]],
    );
    expect![[r#"
        In the order in which it is added.
        | Middleware | Does | Runs on |
        | `morgan` (`src/main.ts`) | see source | every request (conditional) |
        | `auth` (`src/auth.js`) | see source | what no earlier route answers |"#]]
    .assert_eq(&fixture.with_rows().section("Middleware").join("\n"));
}

#[test]
fn middleware_reaches_later_routes_from_all_and_from_an_earlier_router() {
    let fixture = express(
        "const auth = require('./auth'), end = (req, res) => {};
         app.route('/books').all(auth).get(end);
         app.all('/api/*', auth).get('/api', end).get('/api/me', end);
         app.use('/v1', express.Router().use(auth).get('/a', end));
         app.use('/v1', express.Router().get('/b', end));
         app.all('*', (req, res, next) => next(new Error()));",
        AUTH,
    );
    check(
        &fixture,
        expect![[r#"
            /* GET, POST, PUT, DELETE, PATCH, OPTIONS, HEAD maybe [auth]
            /api GET
            /api/me GET [auth]
            /books GET [auth]
            /v1/a GET [auth]
            /v1/b GET [auth]
            breaks-convention src/main.ts:5:29"#]],
    );
}

#[test]
fn routes_with_constraints_may_share_a_url() {
    let fixture = app(
        "fastify",
        "//- src/main.ts
         import fastify from 'fastify';
         const app = fastify(), end = () => {};
         app.get('/v', end);
         app.get('/v', { constraints: { version: '1.0.0' } }, end);
         app.route({ method: 'GET', url: '/v', constraints: { version: '2.0.0' }, handler: end });
         app.listen();",
    );
    check(
        &fixture,
        expect![[r#"
        /v GET"#]],
    );
}

#[test]
fn variables_behind_an_unread_schema_are_not_called_absent() {
    let is_partial = |code: &str| {
        let fixture = express(&format!("{code}; process.env.A; app.get('/', () => {{}});"), "");
        fixture.with_rows().section("Env").join("\n").contains("may be partial")
    };
    assert!(is_partial("import Joi from 'joi'; Joi.object({}).validate(process.env)"));
    assert!(is_partial("import { ConfigModule } from '@nestjs/config'"));
    assert!(!is_partial("import { z } from 'zod'; z.object({ B: z.string() }).parse(process.env)"));
    assert!(!is_partial("run('a', { env: process.env })"));
}

#[test]
fn only_a_route_that_can_get_no_request_is_reported() {
    let fixture = express(
        "const end = (req, res) => {};
         app.get('/users/:id', end);
         app.get('/users/me', end);
         app.post('/users/me', end);
         app.post('/users/me', end);
         app.get('/files/:name.json', end).get('/files/:name.xml', end);
         app.get('/passes/:id', (req, res, next) => {});
         app.get('/passes/on', end);
         app.get('/narrow/:id(\\\\d+)', end);
         app.get('/narrow/me', end);
         if (process.env.A) app.get('/either', end); else app.get('/either', end);",
        "",
    );
    check(
        &fixture,
        expect![[r#"
        /either GET
        /files/:name.json GET
        /files/:name.xml GET
        /narrow/:id GET
        /narrow/me GET
        /passes/:id GET
        /passes/on GET
        /users/:id GET
        /users/me GET, POST
        shadowed-route src/main.ts:5:9
        duplicate-route src/main.ts:7:10"#]],
    );
}

#[test]
fn a_library_and_a_test_are_no_app() {
    let server = "import express from 'express'; express().get('/a', (req, res) => {}).listen();";
    let library = r#"{ "exports": "./src/index.ts", "dependencies": { "express": "*" } }"#;
    assert_eq!(
        app("express", &format!("//- package.json\n{library}\n//- src/index.ts\n{server}"))
            .db
            .apps(),
        []
    );
    assert_eq!(
        app("express", &format!("//- src/index.ts\n//- test/app.ts\n{server}")).db.apps(),
        []
    );
    assert_eq!(app("express", &format!("//- src/index.ts\n{server}")).db.apps().len(), 1);
}

#[test]
fn a_package_that_only_exports_a_router_is_no_app() {
    let apps = |script: &str| {
        let package =
            format!(r#"{{ "scripts": {{ "{script}": "" }}, "dependencies": {{ "hono": "*" }} }}"#);
        let index = "import { Hono } from 'hono'; export default new Hono().get('/a', (c) => {});";
        Fixture::new(&format!("//- package.json\n{package}\n//- index.ts\n{index}")).db.apps().len()
    };
    assert_eq!([apps("test"), apps("dev")], [0, 1]);
}

#[test]
fn an_app_comes_back_from_a_package_that_extends_it() {
    let fixture = express(
        "import sockets from 'express-ws';
         const extended = sockets(app);
         extended.app.get('/a', (req, res) => {});",
        "",
    );
    assert_eq!(fixture.app().routes[0].url, "/a");
}

#[test]
fn a_server_behind_a_catch_all_adds_its_routes() {
    let fixture = Fixture::next(
        "//- app/api/[[...route]]/route.ts
         import { Hono } from 'hono';
         import { handle } from 'hono/vercel';
         const app = new Hono().basePath('/api');
         app.get('/teas/:id', (c) => {}).post('/unreachable', (c) => {});
         export const GET = handle(app);",
    );
    check(
        &fixture,
        expect![[r#"
            /api/*? GET [handle] doubted
            /api/teas/:id GET"#]],
    );
}

#[test]
fn nest_has_guards_and_modules_that_a_setting_picks() {
    let fixture = app(
        "@nestjs/core",
        "//- src/main.ts
         import { Controller, Get, Module, UseGuards } from '@nestjs/common';
         import { APP_GUARD, NestFactory } from '@nestjs/core';
         class Throttle {} class Jwt {} class Roles {}
         @Controller('a') @UseGuards(Jwt) class A { @Get(':id') @UseGuards(Roles) one() {} @Get('me') me() {} }
         @Controller('b') class B { @Get() all() {} }
         @Module({ controllers: [B] }) class Extra {}
         @Module({ imports: [...(process.env.EXTRA ? [Extra] : [])], controllers: [A], providers: [{ provide: APP_GUARD, useClass: Throttle }] })
         class Root {}
         const forSettings = await NestFactory.create(Root);
         console.log(forSettings.get(Jwt).port);
         NestFactory.create(Root).then((app) => app.setGlobalPrefix('api').listen(3000));",
    );
    check(
        &fixture,
        expect![[r#"
        /api/a/:id GET [Jwt, Roles]
        /api/a/me GET [Jwt]
        /api/b GET conditional
        uses Throttle
        shadowed-route src/main.ts:4:94"#]],
    );
}

#[test]
fn procedures_have_their_base_and_their_input() {
    let fixture = Fixture::next(
        "//- app/api/trpc/[trpc]/route.ts
         import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
         import { root } from '../../../../root';
         export const GET = (req) => fetchRequestHandler({ req, router: root });
         //- root.ts
         import { initTRPC } from '@trpc/server';
         import { z } from 'zod';
         const t = initTRPC.create();
         const signedIn = t.procedure.use(() => {});
         const NewTea = z.object({});
         export const root = t.router({
           teas: { add: signedIn.input(NewTea).mutation(() => {}), find: t.procedure.input(z.string()).query(() => {}) },
         });",
    );
    expect![[r#"
        The tRPC router is in `root.ts`.
        | Procedure | Type | Built on | Input schema |
        | `teas.add` (`root.ts`) | mutation | `signedIn` | `NewTea` |
        | `teas.find` (`root.ts`) | query | `t.procedure` | inline |"#]]
    .assert_eq(&fixture.section("Procedures").join("\n"));
}

#[test]
fn an_app_has_only_hints_until_it_has_a_block() {
    let mut fixture = express("app.get('/a', (req, res) => {}).get('/a', (req, res) => {});", "");
    let findings = |fixture: &Fixture| -> Vec<_> {
        fixture.db.report().diagnostics().iter().map(|it| (it.code, it.severity)).collect()
    };
    assert_eq!(findings(&fixture), [(Code::DuplicateRoute, Severity::Hint)]);

    let file = fixture.db.plan().outputs[0].apply(b"").unwrap();
    fixture.write("AGENTS.md", std::str::from_utf8(&file).unwrap());
    assert_eq!(findings(&fixture), [(Code::DuplicateRoute, Severity::Warning)]);
}

#[test]
fn random_set_up_code_ends_and_gives_what_a_cold_run_gives() {
    let lines = [
        "a.use('/x', b);",
        "b.use(a);",
        "app.use(path, a);",
        "app.use('/b', make());",
        "a.get(path, (req, res) => {});",
        "path = path + path;",
        "list = [...list, ...list, a];",
        "list.forEach((it) => app.use('/l', it));",
        "for (const it of list) list.push(it);",
        "function make() { return make() || b; }",
        "class K extends K {} new K();",
        "const loop = { loop }; app.use(loop.loop);",
        "if (path) {",
        "}",
        "b.route('/{é').all(make);",
    ];
    for_each_seed(20, |rng| {
        let start = "import { rest } from './rest'; rest(app); app.get('/', () => {});";
        let mut fixture = express(start, "");
        for _ in 0..4 {
            let body: String =
                (0..rng.usize(..12)).map(|_| lines[rng.usize(..lines.len())]).collect();
            let head = "const a = Router(), b = Router(); let path = '/p', list = [b];";
            fixture.write("src/rest.ts", &format!("import {{ Router }} from 'express'; export function rest(app) {{ {head} {body} }}"));
            assert_eq!(fixture.db.apps(), fixture.cold().apps(), "{body}");
        }
    });
}
