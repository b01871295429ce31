//! Which middleware wraps a route of Express or Hono, and when that is in doubt.

use expect_test::expect;

use super::servers::{app, check, express};

#[test]
fn an_error_handler_is_not_the_handler() {
    let fixture = app(
        "express",
        "//- src/index.js
         import express from 'express';
         const show = (req, res) => res.send('a');
         const onError = (err, req, res, next) => res.sendStatus(500);
         const app = express();
         app.get('/b', show, onError);
         export default app;",
    );
    check(&fixture, expect!["/b GET"]);
}

#[test]
fn strict_routing_tells_a_final_slash_apart() {
    let fixture = app(
        "express",
        "//- src/index.js
         import express from 'express';
         const app = express();
         app.set('strict routing', true);
         app.get('/docs', (req, res) => res.redirect('/docs/'));
         app.get('/docs/', (req, res) => res.send('docs'));
         export default app;",
    );
    check(
        &fixture,
        expect![[r#"
        /docs GET
        /docs/ GET"#]],
    );
    assert_eq!(fixture.db.guides()[0].find_route("/docs/").len(), 1);
}

#[test]
fn a_router_of_middleware_keeps_its_paths() {
    let fixture = app(
        "express",
        "//- src/index.js
         import express from 'express';
         const requireAdmin = (req, res, next) => res.sendStatus(401);
         const guards = express.Router();
         guards.use('/admin', requireAdmin);
         const app = express();
         app.use('/api', guards);
         app.get('/api/admin/users', (req, res) => res.send('users'));
         app.get('/api/news', (req, res) => res.send('news'));
         export default app;",
    );
    check(
        &fixture,
        expect![[r#"
        /api/admin/users GET [requireAdmin]
        /api/news GET
        uses requireAdmin"#]],
    );
}

#[test]
fn a_property_of_a_router_may_be_its_prefix() {
    let fixture = app(
        "express",
        "//- cups.js
         import { Router } from 'express';
         export const cups = Router();
         cups.prefix = '/cups';
         cups.get('/:id', (request, response) => response.end());
         //- server.js
         import express from 'express';
         import { cups } from './cups.js';
         const app = express();
         app.use(cups.prefix, cups);
         app.listen(3000);",
    );
    check(&fixture, expect!["/cups/:id GET"]);
}

#[test]
fn a_module_is_found_from_its_folder() {
    let fixture = app(
        "express",
        "//- server.js
         const app = require('express')();
         app.get('/health', (request, response) => response.end());
         app.use('/v1', require(__dirname + '/routes/cups'));
         app.listen(3000);
         //- routes/cups.js
         const router = require('express').Router();
         router.get('/cups', (request, response) => response.end());
         module.exports = router;
         router.use('/lids', require('./lids'));
         //- routes/lids.js
         const router = require('express').Router();
         router.get('/', (request, response) => response.end());
         module.exports = router;",
    );
    check(
        &fixture,
        expect![[r#"
        /health GET
        /v1/cups GET
        /v1/lids GET"#]],
    );
}

#[test]
fn middleware_that_a_condition_picks_may_run() {
    let fixture = express(
        "const end = (req, res) => {}, auth = (req, res, next) => {}, role = (req, res, next) => {};
         app.get('/choice', process.env.A ? auth : role, end);
         app.get('/spread', ...(process.env.A ? [auth] : []), role, end);
         if (process.env.B) app.use('/both', auth).get('/both', end);
         if (process.env.C) app.get('/branch', auth, role, end); else app.get('/branch', role, end);
         app.get('/inline', (req, res, next) => (req.user ? next() : auth(req, res, next)), end);
         const early = app.route('/early');
         app.use('/early', auth);
         early.get(end);",
        "",
    );
    check(
        &fixture,
        expect![[r#"
            /both GET [auth] conditional
            /branch GET [role] maybe [auth]
            /choice GET maybe [auth, role]
            /early GET
            /inline GET [inline] maybe [auth]
            /spread GET [role] maybe [auth]
            uses auth
            uses auth
            breaks-convention src/main.ts:11:11"#]],
    );
}

#[test]
fn two_unknown_prefixes_are_not_the_same() {
    let fixture = express(
        "const end = (req, res) => {}, auth = (req, res, next) => {}, role = (req, res, next) => {};
         app.use(process.env.A, auth, express.Router().use(role).get('/a', end));
         app.use(process.env.B, express.Router().get('/b', end));",
        "",
    );
    check(
        &fixture,
        expect![[r#"
        <unknown>/a GET [auth, role]
        <unknown>/b GET maybe [auth, role]
        uses auth
        src/main.ts: a part of a URL is not known"#]],
    );
}

#[test]
fn what_is_not_understood_doubts_only_what_it_may_wrap() {
    let fixture = express(
        "import protect from 'protect';
         const end = (req, res) => {}, auth = (req, res, next) => {}, role = (req, res, next) => {};
         app.disable('etag').get('/open', end);
         const odd = express.Router().get('/before', end);
         odd.secure();
         app.use('/odd', odd.get('/after', end).get('/after', end));
         const given = express.Router();
         protect(given);
         app.use('/given', given.get('/', end));
         app.get('/spread', ...globalThis.guards, end);
         app.get('/last', auth, end);",
        "",
    );
    check(
        &fixture,
        expect![[r#"
        /given GET doubted
        /last GET [auth]
        /odd/after GET doubted
        /odd/before GET
        /open GET
        /spread GET maybe [globalThis.guards] doubted
        src/main.ts: `globalThis.guards` could not be followed
        src/main.ts: `odd.secure` is not understood
        src/main.ts: a router is given to `protect`, which is not followed"#]],
    );
}

#[test]
fn a_route_behind_middleware_that_ends_requests_is_doubted() {
    let fixture = express(
        "const end = (req, res) => {}, auth = (req, res, next) => {}, role = (req, res, next) => {};
         app.use('/old', end).get('/old/a', end).get('/new', end);",
        "",
    );
    check(
        &fixture,
        expect![[r#"
        /new GET
        /old/a GET doubted
        uses end
        src/main.ts: middleware that takes no `next` comes before routes"#]],
    );
}

#[test]
fn a_narrow_pattern_guards_a_part_of_a_route() {
    let fixture = app(
        "hono",
        "//- src/index.js
         import { Hono } from 'hono';
         const requireUser = async (c, next) => c.text('no', 401);
         const app = new Hono();
         app.use('/posts/:id{[0-9]+}', requireUser);
         app.get('/posts/new', (c) => c.text('form'));
         app.use('/files/:name', requireUser);
         app.get('/files/*', (c) => c.text('file'));
         app.use('/admin/', requireUser);
         app.get('/admin', (c) => c.text('admin'));
         app.use('/teams/:id', requireUser);
         app.get('/teams/:id?', (c) => c.text('teams'));
         export default app;",
    );
    check(
        &fixture,
        expect![[r#"
        /admin GET
        /files/* GET maybe [requireUser]
        /posts/new GET maybe [requireUser]
        /teams/:id? GET maybe [requireUser]
        uses requireUser
        uses requireUser
        uses requireUser
        uses requireUser"#]],
    );
}

#[test]
fn a_star_at_the_start_is_one_segment() {
    let fixture = app(
        "hono",
        "//- src/index.js
         import { Hono } from 'hono';
         const requireUser = async (c, next) => c.text('no', 401);
         const app = new Hono();
         app.use('/*/admin/*', requireUser);
         app.get('/:lang/admin/users', (c) => c.text('users'));
         app.get('/:lang/home', (c) => c.text('home'));
         export default app;",
    );
    check(
        &fixture,
        expect![[r#"
        /:lang/admin/users GET [requireUser]
        /:lang/home GET
        uses requireUser"#]],
    );
}

#[test]
fn middleware_for_one_method_is_no_route() {
    let fixture = app(
        "hono",
        "//- src/main.ts
         import { Hono } from 'hono';
         const app = new Hono(), end = (c) => {}, auth = (c, next) => next();
         import { cache } from 'hono/cache';
         app.get('*', cache()).post('/teas', auth);
         app.get('/teas', end).post('/teas', end).put('/teas', end);
         app.delete('/nothing/*', auth);
         export default app;",
    );
    check(
        &fixture,
        expect![[r#"
        /nothing/* DELETE doubted
        /teas GET, POST, PUT [cache] [auth]
        src/main.ts: `/nothing/*` may have only middleware"#]],
    );
}

#[test]
fn a_list_counts_as_it_is_at_the_call() {
    let fixture = express(
        "const end = (req, res) => {}, auth = (req, res, next) => {}, role = (req, res, next) => {};
         const list = [auth];
         app.get('/first', list, end);
         list.pop();
         list.push(role);
         Reflect.apply(app.get, app, ['/second', list, end]);",
        "",
    );
    check(
        &fixture,
        expect![[r#"
        /first GET [auth]
        /second GET [role]"#]],
    );
}

#[test]
fn a_pattern_that_spans_segments_is_the_rest_of_the_path() {
    let fixture = app(
        "hono",
        "//- src/main.ts
         import { Hono } from 'hono';
         const app = new Hono(), end = (c) => {}, auth = (c, next) => next();
         export default app.use('/a/:id{[0-9]+}', auth).get('/a/:id{[0-9]+}', end).get('/b/:path{.+}', end);",
    );
    check(
        &fixture,
        expect![[r#"
        /a/:id GET [auth]
        /b/* GET
        uses auth"#]],
    );
}
