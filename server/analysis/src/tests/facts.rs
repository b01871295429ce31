//! Layouts of real projects that are easy to misread.

use expect_test::{Expect, expect};

use super::fixture::{Fixture, joined};

fn check(heading: &str, files: &str, expected: &Expect) {
    let fixture = Fixture::next(files).with_rows();
    fixture.check(fixture.section(heading), expected);
}

fn check_apps(files: &str, expected: &Expect) {
    expected.assert_eq(&joined(Fixture::next(files).db.apps().iter().map(|app| &app.root)));
}

#[test]
fn an_action_counts_before_anything_imports_it() {
    check(
        "Actions",
        r#"//- app/page.tsx
           export default function Page() { return null; }
           //- modules/x/actions.ts
           "use server";
           export async function save() {}"#,
        &expect![[r#"
            Add one as an exported async function, in a file that starts with `"use server"`.
            | Action | Does |
            | `save` (`modules/x/actions.ts`) | |"#]],
    );
}

#[test]
fn advice_names_only_what_the_app_has() {
    check(
        "Islands",
        r#"//- .gitignore
           .env.*
           //- app/page.tsx
           import { Box } from "../ui/box";
           export default function Page() { return <Box />; }
           //- ui/box.tsx
           "use client";
           export function Box() { return null; }"#,
        &expect![[r#"
            These are the client components that server code imports. Add one as `ui/<name>.tsx` (in kebab-case), starting with `"use client"`.
            | Island | Props | Used by |
            | `Box` | none | `app/page.tsx` |"#]],
    );
}

#[test]
fn a_value_may_end_in_a_backslash() {
    check(
        "Env",
        r#"//- .env.example
           DATA_DIR="D:\\store\\"
           # Where mail goes
           MAIL_HOST=localhost
           SITE_NAME="Shop"
           //- app/page.tsx
           export default function P() { return <p>{process.env.DATA_DIR}{process.env.MAIL_HOST}{process.env.SITE_NAME}</p>; }"#,
        &expect![[r#"
            Declare one in `.env.example`. Names that start with `NEXT_PUBLIC_` reach the browser.
            | Variable | Is | Configures | Read by |
            | `DATA_DIR` | see source | see source | `app/page.tsx` |
            | `MAIL_HOST` | see source | Where mail goes | `app/page.tsx` |
            | `SITE_NAME` | see source | see source | `app/page.tsx` |"#]],
    );
}

#[test]
fn a_command_or_a_heading_is_no_description() {
    check(
        "Env",
        r#"//- .env.example
           AUTH_SECRET= # openssl rand -hex 32
           
           # The queue, which jobs need.
           QUEUE_URL=
           QUEUE_TOKEN=
           //- app/page.tsx
           export default function Page() {
             return [process.env.AUTH_SECRET, process.env.QUEUE_URL || "https://q.example", process.env.QUEUE_TOKEN].length;
           }"#,
        &expect![[r#"
            Declare one in `.env.example`. Names that start with `NEXT_PUBLIC_` reach the browser.
            | Variable | Is | Configures | Read by |
            | `AUTH_SECRET` | see source | see source | `app/page.tsx` |
            | `QUEUE_TOKEN` | see source | see source | `app/page.tsx` |
            | `QUEUE_URL` | optional | see source | `app/page.tsx` |"#]],
    );
}

#[test]
fn a_plain_schema_declares_variables() {
    check(
        "Env",
        r#"//- .env.example
           # The full list is in lib/env.ts
           BASE_URL=
           //- app/page.tsx
           import { env } from "../lib/env";
           export default function Page() { return [env.MAIL_KEY, process.env.HOOK_SECRET].length; }
           //- lib/env.ts
           import { z } from "zod";
           export const env = z.object({ MAIL_KEY: z.string(), HOOK_SECRET: z.string().optional() }).parse(process.env);"#,
        &expect![[r#"
            Declare one in `lib/env.ts`. Names that start with `NEXT_PUBLIC_` reach the browser.
            | Variable | Is | Configures | Read by |
            | `HOOK_SECRET` | optional | see source | `app/page.tsx` |
            | `MAIL_KEY` | required | see source | `app/page.tsx` |"#]],
    );
}

#[test]
fn the_strictest_schema_decides_what_is_required() {
    check(
        "Env",
        r#"//- apps/web/app/page.tsx
           import { env } from "../env";
           export default function P(){ return <p>{env.MAIL_TOKEN}{env.DB_URL}{env.VERCEL_URL}</p> }
           //- apps/web/env.ts
           import { createEnv } from "@t3-oss/env-nextjs";
           import { z } from "zod";
           import { keys } from "@acme/mail/keys";
           import { vercel } from "@t3-oss/env-nextjs/presets-zod";
           export const env = createEnv({ extends: [keys(), vercel()], server: { DB_URL: z.url(), REGION: z.string().optional() }, experimental__runtimeEnv: {} });
           //- apps/web/package.json
           {"name": "web", "scripts": {"dev": "next dev", "build": "next build"}, "dependencies": {"next": "16.0.0", "@acme/mail": "*"}}
           //- package.json
           {"workspaces": ["apps/*", "packages/*"]}
           //- packages/mail/keys.ts
           import { createEnv } from "@t3-oss/env-nextjs";
           import { z } from "zod";
           export const keys = () => createEnv({ server: { MAIL_TOKEN: z.string(), REGION: z.string() }, runtimeEnv: { MAIL_TOKEN: process.env.MAIL_TOKEN, REGION: process.env.REGION } });
           //- packages/mail/package.json
           {"name": "@acme/mail"}"#,
        &expect![[r#"
            Declare one in `env.ts`. Names that start with `NEXT_PUBLIC_` reach the browser.
            | Variable | Is | Configures | Read by |
            | `DB_URL` | required, server-side | see source | `app/page.tsx` |
            | `MAIL_TOKEN` | required, server-side | see source | `app/page.tsx` |
            | `REGION` | required, server-side | see source | |
            | `VERCEL_URL` | see source | see source | `app/page.tsx` |"#]],
    );
}

#[test]
fn a_schema_may_be_passed_on_before_it_is_exported() {
    check(
        "Env",
        r#"//- app/page.tsx
           import { env } from "../lib/env";
           export default function Page() { return env.KEY; }
           //- lib/env.ts
           import { createEnv } from "@t3-oss/env-nextjs";
           import { z } from "zod";
           const parsed = createEnv({ server: { KEY: z.string() }, runtimeEnv: { KEY: process.env.KEY } });
           export const env = z.any().transform(() => parsed).parse(parsed);"#,
        &expect![[r#"
            Declare one in `lib/env.ts`. Names that start with `NEXT_PUBLIC_` reach the browser.
            | Variable | Is | Configures | Read by |
            | `KEY` | required, server-side | see source | `app/page.tsx` |"#]],
    );
}

#[test]
fn markup_may_read_a_renamed_env() {
    check(
        "Env",
        r#"//- package.json
           {"name": "sk", "type": "module", "devDependencies": {"@sveltejs/kit": "^2.20.0", "svelte": "^5"}}
           //- src/app.html
           %sveltekit.head%%sveltekit.body%
           //- src/routes/+page.svelte
           <script>
           import { env as publicEnv } from "$env/dynamic/public";
           const a = publicEnv.PUBLIC_IN_SCRIPT;
           </script>
           <p>{publicEnv.PUBLIC_IN_MARKUP}</p>
           //- svelte.config.js
           export default { kit: {} };"#,
        &expect![[r#"
            Read one from `$env/static/private` or `$env/dynamic/private`; for the browser, from `…/public`, with the prefix `PUBLIC_`.
            | Variable | Is | Configures | Read by |
            | `PUBLIC_IN_MARKUP` | see source | see source | `src/routes/+page.svelte` |
            | `PUBLIC_IN_SCRIPT` | see source | see source | `src/routes/+page.svelte` |"#]],
    );
}

#[test]
fn a_helper_reads_the_variable_that_it_is_given() {
    check(
        "Env",
        r#"//- app/page.tsx
           import { mustHave } from "../lib/must-have";
           export default function Page() { return mustHave("API_KEY").length; }
           //- lib/must-have.ts
           export function mustHave(name: string) {
             const v = process.env[name];
             if (!v) throw new Error(name);
             return v;
           }"#,
        &expect![[r#"
            Names that start with `NEXT_PUBLIC_` reach the browser.
            | Variable | Is | Configures | Read by |
            | `API_KEY` | see source | see source | `app/page.tsx` |"#]],
    );
}

#[test]
fn any_condition_of_exports_may_lead_to_source() {
    check(
        "Islands",
        r#"//- .gitignore
           node_modules
           dist
           //- apps/web/app/page.tsx
           import { Dial } from "@acme/ui/dial";
           export default function Page() { return <><Dial label="a" /></>; }
           //- apps/web/package.json
           {"name": "web", "scripts": {"dev": "next dev", "build": "next build"}, "dependencies": {"next": "16.0.0", "@acme/ui": "*"}}
           //- package.json
           {"workspaces": ["apps/*", "packages/*"]}
           //- packages/ui/package.json
           {"name": "@acme/ui", "exports": {"./dial": {"types": "./src/parts/dial.tsx", "default": "./dist/parts/dial.js"}}}
           //- packages/ui/src/parts/dial.tsx
           "use client";
           export function Dial({ label }: { label: string }) { return <b>{label}</b>; }"#,
        &expect![[r#"
            These are the client components that server code imports. Add one as `../../packages/ui/src/parts/<name>.tsx` (in kebab-case), starting with `"use client"`.
            | Island | Props | Used by |
            | `Dial` | `label: string` | `app/page.tsx` |"#]],
    );
}

#[test]
fn built_files_lead_to_their_source() {
    check(
        "Islands",
        r##"//- .gitignore
           dist
           //- apps/web/app/page.tsx
           import { Dial } from "@acme/ui";
           export default function Page() { return <><Dial label="a" /></>; }
           //- apps/web/package.json
           {"name": "web", "scripts": {"dev": "next dev", "build": "next build"}, "dependencies": {"next": "16.0.0", "@acme/ui": "*"}}
           //- package.json
           {"workspaces": ["apps/*", "packages/*"]}
           //- packages/ui/package.json
           {"name": "@acme/ui", "exports": "./dist/index.js", "imports": {"#src/*": "./dist/*"}}
           //- packages/ui/src/dial.tsx
           "use client";
           export function Dial({ label }: { label: string }) { return <b>{label}</b>; }
           //- packages/ui/src/index.ts
           export * from "#src/dial.js";
           //- packages/ui/tsconfig.json
           {"compilerOptions": {"rootDir": "src", "outDir": "dist"}}"##,
        &expect![[r#"
            These are the client components that server code imports. Add one as `../../packages/ui/src/<name>.tsx` (in kebab-case), starting with `"use client"`.
            | Island | Props | Used by |
            | `Dial` | `label: string` | `app/page.tsx` |"#]],
    );
}

#[test]
fn a_script_may_name_the_folder_of_the_app() {
    check(
        "Routes",
        r#"//- package.json
           {"name": "web", "scripts": {"dev": "next dev site", "build": "next build site"}, "dependencies": {"next": "16.0.0"}}
           //- site/app/layout.tsx
           export default function Layout({ children }) { return <html><body>{children}</body></html>; }
           //- site/app/page.tsx
           export default function Page() { return <p>hi</p>; }"#,
        &expect![[r#"
            Add a page as `app/<url>/page.tsx` (default export), or an API route as `app/api/<path>/route.js` (export `GET`, `POST`, …).
            | URL | Methods |
            | `/` | GET |"#]],
    );
}

#[test]
fn a_bundler_may_make_a_whole_package_client_code() {
    check(
        "Islands",
        r#"//- apps/web/app/page.tsx
           import { Toolbar } from "@x/lib";
           export default function Page() { return <Toolbar />; }
           //- apps/web/package.json
           {"name": "web", "scripts": {"dev": "next dev"}, "dependencies": {"next": "16.0.0", "@x/lib": "workspace:*"}}
           //- package.json
           {"name":"root","private":true,"workspaces":["apps/*","packages/*"]}
           //- packages/lib/package.json
           {"name":"@x/lib","main":"dist/index.js"}
           //- packages/lib/src/icon.tsx
           "use client";
           export function Icon() { return null; }
           //- packages/lib/src/index.tsx
           import { Icon } from "./icon";
           export function Toolbar() { return <Icon />; }
           //- packages/lib/tsup.config.ts
           export default { entry: ["src/index.tsx"], banner: { js: '"use client"' } };"#,
        &expect![[r#"
            These are the client components that server code imports. A file of them starts with `"use client"`.
            | Island | Props | Used by |
            | `Toolbar` (`../../packages/lib/src/index.tsx`) | none | `app/page.tsx` |"#]],
    );
}

#[test]
fn server_side_is_not_secret() {
    check(
        "Env",
        r#"//- app/page.tsx
           import { env } from "../env";
           export default function Page() { return <a href={env.PRIVACY_URL}>Privacy</a>; }
           //- env.ts
           import { createEnv } from "@t3-oss/env-nextjs";
           import { z } from "zod";
           export const env = createEnv({ server: { PRIVACY_URL: z.string() }, runtimeEnv: { PRIVACY_URL: process.env.PRIVACY_URL } });"#,
        &expect![[r#"
            Declare one in `env.ts`. Names that start with `NEXT_PUBLIC_` reach the browser.
            | Variable | Is | Configures | Read by |
            | `PRIVACY_URL` | required, server-side | see source | `app/page.tsx` |"#]],
    );
}

#[test]
fn a_tool_has_the_name_of_its_key() {
    check(
        "Tools",
        r#"//- app/api/chat/route.ts
           import { agentStream } from "../../../lib/llm";
           import { makeFilterTool } from "../../../lib/tools";
           export async function POST() {
             return agentStream({ tools: { addFilter: makeFilterTool({}) } }).toTextStreamResponse();
           }
           //- lib/llm.ts
           import { streamText } from "ai";
           export const agentStream = ({ tools }) => streamText({ tools });
           //- lib/tools.ts
           import { tool } from "ai";
           export const makeFilterTool = (o) => tool({ description: "Adds a filter.", execute: async () => o });"#,
        &expect![[r#"
            Add one beside these, with the AI SDK's `tool()`.
            | Tool | Does |
            | `addFilter` (`lib/tools.ts`) | Adds a filter. |"#]],
    );
}

#[test]
fn a_helper_may_register_a_tool() {
    check(
        "Tools",
        r#"//- app/api/mcp/route.ts
           import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
           function addGuardedTool(server, name, config, run) { server.registerTool(name, config, run); }
           const server = new McpServer({ name: "x", version: "1" });
           server.registerTool("plain", { description: "Plain." }, async () => ({}));
           addGuardedTool(server, "list_teas", { description: "Lists teas." }, async () => ({}));
           export async function POST() { return new Response(); }"#,
        &expect![[r#"
            Add an MCP tool beside these, with the server's `registerTool`.
            | Tool | Does |
            | `list_teas` (`app/api/mcp/route.ts`) | Lists teas. |
            | `plain` (`app/api/mcp/route.ts`) | Plain. |"#]],
    );
}

#[test]
fn a_tsconfig_may_extend_a_sibling_that_is_not_installed() {
    check(
        "Islands",
        r#"//- .gitignore
           node_modules
           //- apps/web/package.json
           {"name": "web", "scripts": {"dev": "next dev", "build": "next build"}, "dependencies": {"next": "16.0.0", "@acme/tsconfig": "*"}}
           //- apps/web/src/app/api/x/route.ts
           export * from "@/h";
           //- apps/web/src/app/page.tsx
           import { Like } from "@/ui/like";
           export default function Page() { return <><Like label="a" /></>; }
           //- apps/web/src/h.ts
           export function GET() { return new Response("ok"); }
           //- apps/web/src/ui/like.tsx
           "use client";
           export function Like({ label }: { label: string }) { return <b>{label}</b>; }
           //- apps/web/tsconfig.json
           {"extends": "@acme/tsconfig/next.json"}
           //- package.json
           {"workspaces": ["apps/*", "packages/*"]}
           //- packages/tsconfig/next.json
           {"compilerOptions": {"paths": {"@/*": ["${configDir}/src/*"]}}}
           //- packages/tsconfig/package.json
           {"name": "@acme/tsconfig"}"#,
        &expect![[r#"
            These are the client components that server code imports. Add one as `src/ui/<name>.tsx` (in kebab-case), starting with `"use client"`.
            | Island | Props | Used by |
            | `Like` | `label: string` | `src/app/page.tsx` |"#]],
    );
}

#[test]
fn a_listed_package_may_have_any_name() {
    check_apps(
        r#"//- apps/admin/app/page.tsx
           export default function Page() { return <p>hi</p>; }
           //- apps/admin/package.json
           {"name": "admin", "scripts": {"dev": "next dev", "build": "next build"}, "dependencies": {"next": "16.0.0"}}
           //- apps/vendor/app/page.tsx
           export default function Page() { return <p>hi</p>; }
           //- apps/vendor/package.json
           {"name": "vendor", "scripts": {"dev": "next dev", "build": "next build"}, "dependencies": {"next": "16.0.0"}}
           //- package.json
           {"workspaces": ["apps/admin", "apps/vendor"]}"#,
        &expect!["apps/admin, apps/vendor"],
    );
}

#[test]
fn for_npm_a_later_pattern_takes_a_package_in_again() {
    check_apps(
        r#"//- apps/shop/app/page.tsx
           export default function Page() { return <p>hi</p>; }
           //- apps/shop/package.json
           {"name": "shop", "scripts": {"dev": "next dev", "build": "next build"}, "dependencies": {"next": "16.0.0"}}
           //- package.json
           {"workspaces": ["!apps/*", "apps/shop"]}"#,
        &expect!["apps/shop"],
    );
}

#[test]
fn no_part_of_a_value_is_a_description() {
    check(
        "Env",
        r#"//- .env.example
           URL=db://user:pa#rest@host
           
           # old_token=x
           TOKEN=
           
           # KEY="-----BEGIN
           # abc def
           # END-----"
           AFTER=
           
           export	TABBED="open
           
           # Where mail goes.
           COLON: value
           //- app/page.tsx
           const { URL, TOKEN, AFTER, TABBED, COLON } = process.env;
           export default () => null;"#,
        &expect![[r#"
            Declare one in `.env.example`. Names that start with `NEXT_PUBLIC_` reach the browser.
            | Variable | Is | Configures | Read by |
            | `AFTER` | see source | see source | `app/page.tsx` |
            | `COLON` | see source | Where mail goes. | `app/page.tsx` |
            | `TABBED` | see source | see source | `app/page.tsx` |
            | `TOKEN` | see source | see source | `app/page.tsx` |
            | `URL` | see source | see source | `app/page.tsx` |"#]],
    );
}

#[test]
fn a_list_with_computed_names_says_that_it_may_be_partial() {
    check(
        "Env",
        r#"//- .env.example
           OTHER=
           //- lib/env.ts
           const NAME = 'BY_CONSTANT';
           export const a = process.env[NAME], b = process.env.TWICE, c = process.env.TWICE;
           export const all = ['A'].map((it) => process.env[it + '_KEY']);"#,
        &expect![[r#"
            Declare one in `.env.example`. Names that start with `NEXT_PUBLIC_` reach the browser.
            | Variable | Is | Configures | Read by |
            | `BY_CONSTANT` | see source | see source | `lib/env.ts` |
            | `TWICE` | see source | see source | `lib/env.ts` |
            The list may be partial: `lib/env.ts` uses variables without naming them.
            undeclared-env lib/env.ts:2:30
            undeclared-env lib/env.ts:2:53"#]],
    );
}

#[test]
fn next_may_name_another_tsconfig() {
    check(
        "Routes",
        r#"//- next.config.js
           module.exports = { typescript: { tsconfigPath: 'tsconfig.build.json' } };
           //- tsconfig.build.json
           { "compilerOptions": { "paths": { "~/*": ["./lib/*"] } } }
           //- lib/handlers.ts
           export const PUT = () => 1;
           //- app/api/x/route.ts
           export * from '~/handlers';"#,
        &expect![[r#"
            Add an API route as `app/api/<path>/route.ts` (export `GET`, `POST`, …).
            | URL | Methods |
            | `/api/x` | PUT |"#]],
    );
}

#[test]
fn next_refuses_routes_that_it_cannot_tell_apart() {
    check(
        "Middleware",
        r#"//- app/shop/page.tsx
           export default () => 1;
           //- app/shop/[[...rest]]/page.tsx
           export default () => 1;
           //- app/tea/[id]/page.tsx
           export default () => 1;
           //- app/tea/[slug]/edit/page.tsx
           export default () => 1;
           //- middleware.ts
           export default () => 1;
           //- proxy.ts
           export default () => 1;"#,
        &expect![[r#"
            An app has one, in `proxy.ts`; `config.matcher` there picks its paths.
            | Middleware | Does | Runs on |
            | `proxy` | see source | every request |
            route-conflict app/shop/[[...rest]]/page.tsx:1:8
            route-conflict app/shop/page.tsx:1:8
            route-conflict app/tea/[id]/page.tsx:1:8
            route-conflict app/tea/[slug]/edit/page.tsx:1:8
            route-conflict middleware.ts:1:1"#]],
    );
}

#[test]
fn a_catalog_gives_the_version() {
    check(
        "Middleware",
        r#"//- package.json
           { "dependencies": { "next": "catalog:" } }
           //- pnpm-workspace.yaml
           catalog: { next: ^15.1.0 }
           //- proxy.ts
           export const helper = 1;
           //- middleware.ts
           export default () => 1;"#,
        &expect![[r#"
            An app has one, in `middleware.ts`; `config.matcher` there picks its paths.
            | Middleware | Does | Runs on |
            | `middleware` | see source | every request |"#]],
    );
}

#[test]
fn astro_may_have_another_public_prefix() {
    check(
        "Env",
        r#"//- package.json
           { "dependencies": { "astro": "7.0.0" } }
           //- astro.config.mjs
           export default { vite: { envPrefix: ['SITE_', 'PUBLIC_'] } };
           //- src/pages/index.astro
           <p>{import.meta.env.SITE_NAME}</p>"#,
        &expect![[r#"
            Read one from `import.meta.env` (only `SITE_*` or `PUBLIC_*` reaches the browser), or declare it in `env.schema` of `astro.config.mjs` and import it from `astro:env/server` or `/client`.
            | Variable | Is | Configures | Read by |
            | `SITE_NAME` | see source | see source | `src/pages/index.astro` |"#]],
    );
}
