//! Nuxt's config, layers and auto-imports. `tests/frameworks/nuxt` has its file names.

use expect_test::expect;

use super::fixture::Fixture;
use super::servers::{app, check};

fn nuxt(options: &str, files: &str) -> Fixture {
    app(
        "nuxt",
        &format!("//- nuxt.config.ts\nexport default defineNuxtConfig({options});\n{files}"),
    )
}

const GUARDED: &str = "//- server/utils/guards.ts
    export const withUser = (inner) => defineEventHandler((event) => inner(event));
    //- server/api/own.get.ts
    export default withUser(() => 1);
    //- server/api/plain.ts
    export default defineEventHandler(() => 1);";

#[test]
fn a_wrapper_needs_no_import() {
    let files = format!(
        "{GUARDED}
         //- server/api/aliased.put.ts
         import {{ withUser as user }} from '~~/server/utils/guards';
         export default user(() => 1);
         //- server/api/cached.get.ts
         export default defineCachedEventHandler(withUser(() => 1));
         //- server/api/unknown.get.ts
         export default fromSomeModule(() => 1);
         //- server/middleware/log.ts"
    );
    check(
        &nuxt("{}", &files),
        expect![[r#"
        /api/aliased PUT [user]
        /api/cached GET [defineCachedEventHandler] maybe [withUser]
        /api/own GET [withUser]
        /api/plain ?
        /api/unknown GET doubted
        uses log"#]],
    );
}

#[test]
fn an_edit_to_the_auto_imports_reaches_their_users() {
    let mut fixture = nuxt("{}", GUARDED);
    assert_eq!(fixture.app().routes[0].handlers[0].wrappers, ["withUser"]);
    fixture.replace("server/utils/guards.ts", "withUser", "withStaff");
    assert!(fixture.app().routes[0].handlers[0].doubted);
    assert_eq!(fixture.db.apps(), fixture.cold().apps());
}

#[test]
fn layers_add_routes_and_the_config_moves_or_hides_them() {
    let fixture = nuxt(
        "{ srcDir: 'site', app: { baseURL: '/shop/' }, extends: ['./base'], ignore: ['**/old.vue'] }",
        "//- .nuxtignore
         server/api/draft/
         //- site/pages/index.vue
         //- site/pages/old.vue
         //- site/pages/-aside.vue
         //- server/api/draft/a.ts
         //- server/api/a.test.ts
         //- base/nuxt.config.ts
         export default defineNuxtConfig({ extends: '..' });
         //- base/pages/index.vue
         //- base/pages/help.vue
         //- layers/staff/nuxt.config.ts
         export default {};
         //- layers/staff/app/pages/staff.vue",
    );
    check(
        &fixture,
        expect![[r#"
        /shop GET
        /shop/help GET
        /shop/staff GET"#]],
    );
}

#[test]
fn a_page_may_name_its_own_paths() {
    let fixture = nuxt(
        "{}",
        r"//- app/pages/teas.vue
          <script setup>definePageMeta({ path: '/leaves/:kind(\\w+)', alias: ['/t'] })</script>
          //- app/pages/teas/[id].vue
          //- app/pages/cups.vue
          <script setup>definePageMeta({ path: pick() })</script>",
    );
    check(
        &fixture,
        expect![[r#"
        /<unknown> GET
        /leaves/:kind GET
        /leaves/:kind/:id GET
        /t GET
        /t/:id GET
        app/pages/cups.vue: the paths in `definePageMeta` could not be read"#]],
    );
}

#[test]
fn what_may_add_routes_is_a_doubt() {
    let options = "{
        modules: ['@pinia/nuxt', ['@sidebase/nuxt-auth', {}]],
        extends: 'github:some/layer',
        hooks: { 'pages:extend'(pages) {} },
        app: { baseURL: process.env.BASE },
    }";
    check(
        &nuxt(options, "//- app/pages/index.vue"),
        expect![[r#"
            <unknown> GET
            nuxt.config.ts: `app.baseURL` could not be determined
            nuxt.config.ts: the layer `github:some/layer` is not read
            nuxt.config.ts: the module `@sidebase/nuxt-auth` may add routes
            nuxt.config.ts: the option `hooks.pages:extend` is not understood"#]],
    );
}

#[test]
fn the_pages_of_version_2_are_not_guessed() {
    let mut fixture = nuxt("{}", "//- app/pages/_id.vue");
    fixture.write("package.json", r#"{ "dependencies": { "nuxt": "^2.17.0" } }"#);
    check(&fixture, expect!["package.json: the routes of Nuxt 2 are not read"]);
}

#[test]
fn each_key_of_the_runtime_config_has_an_env_var() {
    let options = "{ runtimeConfig: { s3Key: process.env.KEY, public: { apiURL: '' } } }";
    let env = nuxt(options, "").app().env;
    let env: Vec<_> = env.iter().map(|it| (it.name.as_str(), it.secret)).collect();
    assert_eq!(env, [("KEY", None), ("NUXT_PUBLIC_API_URL", Some(false)), ("NUXT_S3_KEY", None)]);
}
