//! Koa's routers. `tests/frameworks/servers` holds random apps against the real framework.

use expect_test::expect;

use super::fixture::Fixture;
use super::servers::check;

fn koa(version: &str, body: &str) -> Fixture {
    Fixture::new(&format!(
        r#"//- package.json
           {{ "dependencies": {{ "koa": "3.0.0", "@koa/router": "{version}" }} }}
           //- src/main.js
           import Koa from "koa";
           import Router from "@koa/router";
           import mount from "koa-mount";
           const guard = (ctx, next) => next();
           const show = (ctx) => {{}};
           const app = new Koa();
           {body}
           app.listen();"#
    ))
}

#[test]
fn middleware_reaches_later_routes_in_one_stack_and_not_in_the_app() {
    let body = "
        const guarded = new Router().use(guard).get('/a', show);
        app.use(mount('/app', guarded.routes()));
        app.use(mount('/app', new Router().get('/b', show).routes()));
        const outer = new Router({ prefix: '/stack' }).use(guarded.routes());
        outer.del('name', '/b', show);
        app.use(outer.routes()).use(outer.allowedMethods());";
    check(
        &koa("13.0.0", body),
        expect![[r#"
        /app/a GET [guard]
        /app/b GET
        /stack/a GET [guard]
        /stack/b DELETE [guard]"#]],
    );
}

#[test]
fn middleware_that_a_version_may_skip_is_no_wrapper() {
    let body = "app.use(new Router({ prefix: '/:org' }).use(guard).get('/a', show).routes());
                app.use(new Router().use('/', guard).get('/b', show).routes());";
    check(
        &koa("14.0.0", body),
        expect![[r#"
        /:org/a GET maybe [guard]
        /b GET maybe [guard]"#]],
    );
    check(
        &koa("15.0.0", body),
        expect![[r#"
        /:org/a GET [guard]
        /b GET maybe [guard]"#]],
    );
}

#[test]
fn paths_are_joined_as_they_are_written() {
    let body = "const inner = new Router().post('teas.list', show).get('/cups', show);
                app.use(mount('/api', new Router().use('/', inner.routes()).get('*', show).routes()));";
    check(
        &koa("12.0.0", body),
        expect![[r#"
            /api/* GET
            /api//cups GET doubted
            /api/teas.list POST
            src/main.js: a path and its prefix meet with no slash or with two"#]],
    );
}

/// Since version 14, `/API/a` reaches the handler and skips its router's middleware.
#[test]
fn middleware_that_another_letter_case_skips_is_no_wrapper() {
    let body = "
        const use = (options, path) => new Router(options).use(guard).get(path, show).routes();
        app.use(use({ prefix: '/api' }, '/a'));
        app.use(use({ prefix: '/api', sensitive: true }, '/b'));
        app.use(mount('/api', use({}, '/c')));";
    check(
        &koa("15.0.0", body),
        expect![[r#"
            /api/a GET maybe [guard]
            /api/b GET [guard]
            /api/c GET [guard]"#]],
    );
}
