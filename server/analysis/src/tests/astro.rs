use expect_test::{Expect, expect};

use super::fixture::{Fixture, joined, or_unknown};

fn app(files: &str) -> Fixture {
    Fixture::new(&format!(
        "//- package.json\n{{}}\n//- astro.config.mjs\nexport default {{}};\n{files}"
    ))
}

/// Every item of every section, then the findings.
fn check(files: &str, expected: Expect) {
    let fixture = app(files);
    let app = fixture.app();
    let routes = app
        .routes
        .iter()
        .map(|it| format!("{} {}", it.url, or_unknown(it.methods.as_ref().map(joined))));
    let islands = app.islands.iter().map(|it| {
        let props = it.props.as_ref().map(|props| {
            joined(props.iter().map(|it| {
                format!(
                    "{}{}: {}",
                    it.name,
                    if it.optional { "?" } else { "" },
                    or_unknown(it.r#type.as_ref())
                )
            }))
        });
        format!(
            "{} {} ({}) {} in {}",
            it.name,
            it.file,
            or_unknown(props),
            or_unknown(it.hydration.as_ref()),
            joined(&it.used_by)
        )
    });
    let middleware = app.middleware.iter().map(|it| {
        format!("{} {} {}", or_unknown(it.name.as_ref()), it.file, or_unknown(it.summary.as_ref()))
    });
    let env = app.env.iter().map(|it| {
        format!(
            "{} required={} secret={} {} [{}]",
            it.name,
            or_unknown(it.required),
            or_unknown(it.secret),
            or_unknown(it.description.as_ref()),
            joined(&it.used_by)
        )
    });
    fixture.check(routes.chain(islands).chain(middleware).chain(env), &expected);
}

#[test]
fn routes_follow_the_config_and_report_what_astro_refuses() {
    check(
        "//- astro.config.mjs
         import { defineConfig } from 'astro/config';
         export default defineConfig({ base: 'docs/', srcDir: './site' });
         //- site/pages/index.astro
         //- site/pages/a.md
         //- site/pages/a/index.html
         //- site/pages/no-integration.mdx
         //- site/pages/[post-id].astro
         //- site/pages/x-[...rest].astro
         //- site/pages/[...slug].png.js
         export const GET = () => {};
         //- site/pages/helper.ts
         export const get = () => {};
         //- site/pages/dav.ts
         export const PROPFIND = () => {};",
        expect![[r#"
            /docs GET
            /docs/*?.png GET
            /docs/a GET
            /docs/a GET
            /docs/dav ?
            /docs/helper 
            bad-route-file site/pages/[post-id].astro:1:1
            route-conflict site/pages/a.md:1:1
            route-conflict site/pages/a/index.html:1:1
            no-handler site/pages/helper.ts:1:1
            bad-route-file site/pages/x-[...rest].astro:1:1"#]],
    );
}

#[test]
fn a_directive_counts_only_on_a_tag() {
    check(
        r#"//- src/Card.astro
         ---
         import Yes from './Yes.tsx';
         import No from './No.tsx';
         import * as ui from './ui';
         import { Toaster } from 'sonner';
         const text = '<No client:load />';
         ---
         <!-- <No client:load /> --> {/* <No client:load /> */} {'<No client:load />'}
         <script>const a = '<No client:load />';</script>
         <pre is:raw><No client:load /></pre>
         <No title="client:load" code={`<No client:load />`} />
         {list.map((it) => it.a <it.b && <p>It's <br> <Yes on={() => a > b} client:idle /> isn't it</p>)}
         <Yes client:only="preact" /> <ui.Menu client:load /> <Toaster client:load />
         //- src/Yes.tsx
         import type { FunctionalComponent } from 'preact';
         const Yes: FunctionalComponent<{ on?: boolean }> = () => null;
         export default Yes;
         //- src/No.tsx
         export default () => null;
         //- src/ui/index.ts
         export { default as Menu } from './Menu.svelte';
         //- src/ui/Menu.svelte
         <script lang="ts">
         interface Props { open?: boolean }
         let { open = false }: Props = $props();
         </script>"#,
        expect![[r#"
            Menu src/ui/Menu.svelte (open?: boolean) client:load in src/Card.astro
            Toaster src/Card.astro (?) client:load in src/Card.astro
            Yes src/Yes.tsx (on?: boolean) client:idle, client:only in src/Card.astro"#]],
    );
}

#[test]
fn mdx_uses_svelte_and_vue_components() {
    check(
        r#"//- astro.config.mjs
         import mdx from '@astrojs/mdx';
         export default { integrations: [mdx()] };
         //- src/content/post.mdx
         import Old from '../Old.svelte';
         import Chart from '../Chart.vue';
         import Plain from '../Plain.vue';

         It's `<Old client:idle />`, or:
         ```astro
         <Old client:media="print" />
         ```
         <Old client:load /> <Chart client:visible /> <Plain client:load />
         //- src/Old.svelte
         <script lang="ts">
         export let pick: (id: string) => void;
         export let size: number = 1;
         </script>
         //- src/Chart.vue
         <script setup lang="ts">defineProps<{ points: Array<number> }>();</script>
         //- src/Plain.vue
         <script setup>defineProps(['a']);</script>"#,
        expect![[r#"
            Chart src/Chart.vue (points: Array<number>) client:visible in src/content/post.mdx
            Old src/Old.svelte (pick: (id: string) => void, size?: number) client:load in src/content/post.mdx
            Plain src/Plain.vue (?) client:load in src/content/post.mdx"#]],
    );
}

#[test]
fn middleware_runs_in_sequence() {
    check(
        "//- src/middleware/index.ts
         import { defineMiddleware, sequence } from 'astro:middleware';
         import { auth } from './auth';
         /** Logs. */
         const log = defineMiddleware((_, next) => next());
         export const onRequest = sequence(log, ...[auth]);
         //- src/middleware/auth.ts
         /** Signs in. */
         export function auth() {}",
        expect![[r#"
            log src/middleware/index.ts Logs.
            auth src/middleware/auth.ts Signs in."#]],
    );
}

#[test]
fn env_vars_come_from_the_schema_and_from_reads() {
    check(
        "//- astro.config.mjs
         import { defineConfig, envField } from 'astro/config';
         export default defineConfig({ env: { schema: {
           // Signs cookies.
           KEY: envField.string({ context: 'server', access: 'secret' }),
           PORT: envField.number({ context: 'server', access: 'public', default: 1 }), // To listen on.
         } } });
         //- src/Card.astro
         ---
         import { KEY as key, getSecret } from 'astro:env/server';
         function read() {
           const token = getSecret('TOKEN');
         }
         ---
         <a href={import.meta.env.BASE_URL}>{import.meta.env.PUBLIC_NAME}</a>",
        expect![[r#"
            KEY required=true secret=true Signs cookies. [src/Card.astro]
            PORT required=false secret=false To listen on. []
            PUBLIC_NAME required=? secret=false ? [src/Card.astro]
            TOKEN required=? secret=? ? [src/Card.astro]"#]],
    );
}
