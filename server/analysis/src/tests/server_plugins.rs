//! The scopes of plugins in Fastify and Elysia, and the folders that autoload reads.

use expect_test::expect;

use super::servers::{app, check};

#[test]
fn a_file_gives_its_own_prefix() {
    let fixture = app(
        "fastify",
        "//- server.js
         const path = require('node:path');
         const app = require('fastify')();
         app.register(require('@fastify/autoload'), { dir: path.join(__dirname, 'routes') });
         app.listen({ port: 3000 });
         //- routes/teas.js
         module.exports = async (app) => { app.get('/teas', async () => []); };
         //- routes/cups.js
         module.exports = async (app) => { app.get('/cups', async () => []); };
         module.exports.autoConfig = { prefix: '/ware' };",
    );
    check(
        &fixture,
        expect![[r#"
        /teas GET
        /ware/cups GET"#]],
    );
}

#[test]
fn a_filter_leaves_files_out() {
    let fixture = app(
        "fastify",
        "//- server.js
         const path = require('node:path');
         const app = require('fastify')();
         app.register(require('@fastify/autoload'), { dir: path.join(__dirname, 'routes'), ignoreFilter: 'drafts' });
         app.listen({ port: 3000 });
         //- routes/teas/list.js
         module.exports = async (app) => { app.get('/', async () => []); };
         //- routes/drafts/gifts.js
         module.exports = async (app) => { app.get('/gifts', async () => []); };",
    );
    check(&fixture, expect!["/teas GET"]);
}

#[test]
fn a_folder_may_overwrite_its_hooks() {
    let fixture = app(
        "fastify",
        "//- src/index.js
         import Fastify from 'fastify';
         import autoload from '@fastify/autoload';
         import { join } from 'node:path';
         const app = Fastify();
         app.register(autoload, { dir: join(import.meta.dirname, 'routes'), autoHooks: true, cascadeHooks: true, overwriteHooks: true });
         export default app;
         //- src/routes/account/me.js
         export default async (app) => { app.get('/me', async () => 'ok'); };
         //- src/routes/autohooks.js
         const requireUser = async (request, reply) => reply.code(401).send();
         export default async (app) => { app.addHook('onRequest', requireUser); };
         //- src/routes/public/autohooks.js
         const count = async () => {};
         export default async (app) => { app.addHook('onRequest', count); };
         //- src/routes/public/news.js
         export default async (app) => { app.get('/news', async () => 'ok'); };",
    );
    check(
        &fixture,
        expect![[r#"
        /account/me GET [requireUser]
        /public/news GET [count]"#]],
    );
}

#[test]
fn autoload_takes_a_prefix_only_inside_its_options() {
    let fixture = app(
        "fastify",
        "//- src/index.js
         import Fastify from 'fastify';
         import autoload from '@fastify/autoload';
         import { join } from 'node:path';
         const app = Fastify();
         app.register(autoload, { dir: join(import.meta.dirname, 'routes'), prefix: '/api' });
         export default app;
         //- src/routes/me.js
         export default async (app) => { app.get('/me', async () => 'ok'); };",
    );
    check(&fixture, expect!["/me GET"]);
}

#[test]
fn a_plugin_of_a_package_may_only_decorate() {
    let fixture = app(
        "fastify",
        "//- src/index.js
         import Fastify from 'fastify';
         import basicAuth from '@fastify/basic-auth';
         const app = Fastify();
         app.register(async (api) => {
           await api.register(basicAuth, { validate: async () => new Error('no') });
           api.get('/open', async () => 'ok');
           api.get('/closed', { onRequest: api.basicAuth }, async () => 'secret');
         }, { prefix: '/api' });
         export default app;",
    );
    check(
        &fixture,
        expect![[r#"
        /api/closed GET [api.basicAuth] maybe [basicAuth]
        /api/open GET maybe [basicAuth]"#]],
    );
}

#[test]
fn a_marked_plugin_may_keep_its_scope() {
    let fixture = app(
        "fastify",
        "//- server.js
         const app = require('fastify')();
         app.get('/health', async () => 'ok');
         app.register(require('./teas'), { prefix: '/v1' });
         app.listen({ port: 3000 });
         //- teas.js
         const fp = require('fastify-plugin');
         module.exports = fp(async (app) => { app.get('/teas', async () => []); }, { name: 'teas', encapsulate: true });",
    );
    check(
        &fixture,
        expect![[r#"
        /health GET
        /v1/teas GET"#]],
    );
}

#[test]
fn an_index_answers_with_and_without_a_slash() {
    let fixture = app(
        "fastify",
        "//- src/index.js
         import Fastify from 'fastify';
         const app = Fastify();
         app.register(async (users) => { users.get('/', async () => 'list'); }, { prefix: '/users' });
         export default app;",
    );
    check(&fixture, expect!["/users GET"]);
    assert_eq!(fixture.db.guides()[0].find_route("/users").len(), 1);
    assert_eq!(fixture.db.guides()[0].find_route("/users/").len(), 1);
}

#[test]
fn autoload_reads_patterns_and_doubts_what_it_cannot() {
    let fixture = app(
        "fastify",
        "//- src/main.ts
         import fastify from 'fastify';
         const app = fastify(), end = () => {}, auth = async () => {}, role = async () => {};
         import autoload from '@fastify/autoload';
         app.register(autoload, { dir: `${__dirname}/a`, indexPattern: /^main/, ignorePattern: /draft/, maxDepth: 1 });
         app.register(autoload, { dir: `${__dirname}/b`, matchFilter: globalThis.filter });
         app.listen();
         //- src/a/index.js
         export default async (app) => app.get('/index', () => {});
         //- src/a/other.js
         export default async (app) => app.get('/other', () => {});
         //- src/a/draft.js
         export default async (app) => app.get('/draft', () => {});
         //- src/a/x/main.js
         export default async (app) => app.get('/main', () => {});
         //- src/a/x/beside.js
         export default async (app) => app.get('/beside', () => {});
         //- src/a/x/y/deep.js
         export default async (app) => app.get('/deep', () => {});
         //- src/b/filtered.js
         export default async (app) => app.get('/filtered', () => {});",
    );
    check(
        &fixture,
        expect![[r#"
        /filtered GET doubted
        /index GET
        /other GET
        /x/main GET
        src/main.ts: autoload's option `matchFilter` could not be read"#]],
    );
}

#[test]
fn only_a_hook_that_may_change_routes_is_a_doubt() {
    let fixture = app(
        "fastify",
        "//- src/main.ts
         import fastify from 'fastify';
         const app = fastify(), end = () => {}, auth = async () => {}, role = async () => {};
         app.addHook('onRoute', (route) => console.log(route.url));
         app.register(async (scope) => {
           scope.get('/', { onRequest: role, preValidation: scope.anyOf([auth]) }, end);
           scope.addHook('preHandler', auth).after(() => scope.get('/after', end));
         }, { prefix: '/read' });
         app.register(async (scope) => {
           scope.addHook('onRoute', (route) => { route.preHandler = []; });
           scope.get('/', { preHandler: auth }, end);
         }, { prefix: '/changed' });
         app.get('/odd', { roles: [] }, end).register(require('some-admin-pages')).listen();",
    );
    check(
        &fixture,
        expect![[r#"
            /changed GET maybe [auth] doubted
            /odd GET doubted
            /read GET [role, scope.anyOf, auth]
            /read/after GET [auth]
            uses some-admin-pages
            src/main.ts: a hook on `onRoute` may change routes
            src/main.ts: the option `roles` is not understood
            src/main.ts: the plugin of `some-admin-pages` may add routes"#]],
    );
}

#[test]
fn a_local_hook_stays_in_its_plugin() {
    let fixture = app(
        "elysia",
        "//- src/auth.js
         import { Elysia } from 'elysia';
         export const requireUser = new Elysia().onBeforeHandle(({ status }) => status(401));
         //- src/index.js
         import { Elysia } from 'elysia';
         import { requireUser } from './auth.js';
         const admin = new Elysia({ prefix: '/admin' }).use(requireUser).get('/users', () => 'users');
         export default new Elysia().get('/health', () => 'ok').use(admin);",
    );
    check(
        &fixture,
        expect![[r#"
        /admin/users GET
        /health GET"#]],
    );
}

#[test]
fn a_scoped_hook_reaches_the_parent() {
    let fixture = app(
        "elysia",
        "//- src/index.js
         import { Elysia } from 'elysia';
         const requireUser = ({ status }) => status(401);
         const auth = new Elysia().get('/login', () => 'ok').onBeforeHandle({ as: 'scoped' }, requireUser);
         export default new Elysia().use(auth).get('/secret', () => 'secret');",
    );
    check(
        &fixture,
        expect![[r#"
        /login GET
        /secret GET [requireUser]
        uses requireUser"#]],
    );
}

#[test]
fn a_hook_reaches_as_far_as_its_scope() {
    let fixture = app(
        "elysia",
        "//- src/main.ts
         import { Elysia } from 'elysia';
         const end = () => {}, auth = () => {}, role = () => {};
         const scoped = new Elysia().onBeforeHandle(auth).as('scoped');
         const everywhere = new Elysia().resolve({ as: 'global' }, role);
         const parent = new Elysia().use(scoped).use(everywhere).get('/parent', end);
         new Elysia()
           .group('/group', (group) => group.use(parent).get('/above', end))
           .get('/outside', end)
           .listen();",
    );
    check(
        &fixture,
        expect![[r#"
        /group/above GET [role]
        /group/parent GET [auth, role]
        /outside GET"#]],
    );
}

#[test]
fn a_macro_wraps_the_routes_that_ask_for_it() {
    let fixture = app(
        "elysia",
        "//- src/main.ts
         import { Elysia } from 'elysia';
         const end = () => {}, auth = () => {}, role = () => {};
         new Elysia()
           .use(new Elysia().macro({ signedIn: { resolve() {} }, admin: (on) => (on ? { beforeHandle: role } : {}) }))
           .get('/a', end, { signedIn: true, admin: true })
           .get('/b', end, { admin: false, signedIn: false })
           .get('/c', end, { unknown: true })
           .listen();",
    );
    check(
        &fixture,
        expect![[r#"
            /a GET [role, signedIn]
            /b GET
            /c GET doubted
            src/main.ts: the option `unknown` is not understood"#]],
    );
}

#[test]
fn a_lazy_plugin_comes_last_and_never_inside_a_group() {
    let fixture = app(
        "elysia",
        "//- src/main.ts
         import { Elysia } from 'elysia';
         const end = () => {}, auth = () => {}, role = () => {};
         new Elysia()
           .use(import('./lazy'))
           .group('/group', (group) => group.use(import('./lazy')))
           .get('/open', end)
           .listen();
         //- src/lazy.ts
         import { Elysia } from 'elysia';
         const auth = () => {};
         export default new Elysia().onBeforeHandle({ as: 'global' }, auth).get('/lazy', () => {});",
    );
    check(
        &fixture,
        expect![[r#"
        /lazy GET [auth]
        /open GET"#]],
    );
}

#[test]
fn a_chain_goes_on_with_what_a_function_returns() {
    let fixture = app(
        "elysia",
        "//- src/main.ts
         import { Elysia } from 'elysia';
         const end = () => {}, auth = () => {}, role = () => {};
         new Elysia().get('/lost', end).use(() => new Elysia({ prefix: '/new' })).get('/a', end).listen();",
    );
    check(&fixture, expect!["/new/a GET"]);
}

#[test]
fn only_an_awaited_plugin_wraps_the_next_routes() {
    let fixture = app(
        "elysia",
        "//- src/main.ts
         import { Elysia } from 'elysia';
         const end = () => {}, auth = () => {}, role = () => {};
         const make = async (hook) => new Elysia().onBeforeHandle({ as: 'scoped' }, hook);
         const inner = new Elysia().use(await make(auth)).get('/awaited', end);
         new Elysia().use(inner).use(make(role)).get('/early', end).listen();",
    );
    check(
        &fixture,
        expect![[r#"
        /awaited GET [auth]
        /early GET"#]],
    );
}

#[test]
fn a_later_hook_may_run_for_a_route_that_shares_the_list() {
    let fixture = app(
        "elysia",
        "//- src/main.ts
         import { Elysia } from 'elysia';
         const end = () => {}, auth = () => {}, role = () => {};
         const inner = new Elysia().get('/a', end).onBeforeHandle(auth).get('/b', end).onBeforeHandle(role);
         new Elysia().use(inner).listen();",
    );
    check(
        &fixture,
        expect![[r#"
        /a GET
        /b GET [auth] maybe [role]"#]],
    );
}
