//! What the prose names, and what it only seems to name.

use agentsmap_protocol::Code;

use super::fixture::Fixture;
use crate::ide::{Fix, Ide};

const SHOP: &str = r#"
    //- package.json
    { "scripts": { "test": "", "lint": "" }, "dependencies": { "patties": "0", "next": "0" } }
    //- Makefile
    deploy:
    //- .gitignore
    /src/cache/
    //- src/main.ts
    //- src/util/dates.ts
    //- src/http/routes.ts
    //- docs/setup.md
    //- public/api/spec.json
    //- app/middleware.ts
    export default (url) => url.startsWith('/api') && url !== '/api/coffees';
    //- vercel.json
    { "rewrites": [{ "source": "/api/v0/:rest*" }] }
    //- app/routes/about.tsx
    export default () => <p />;
    //- app/routes/api/teas/index.ts
    export const GET = () => {}, POST = () => {};
    //- app/routes/api/teas/[id].ts
    export const GET = () => {}, PATCH = () => {};
    //- app/routes/api/admin/stock.ts
    export const GET = () => {};"#;

/// Each dead name, with its quick fix.
fn dead(fixture: &mut Fixture, prose: &str) -> String {
    fixture.write("AGENTS.md", prose);
    let findings = fixture.db.report().findings.iter().filter(|finding| {
        matches!(finding.diagnostic.code, Code::DeadPath | Code::DeadScript | Code::DeadRoute)
    });
    let shown = findings.map(|finding| match &Ide::new(&fixture.db).fixes(finding)[..] {
        [Fix::Edit(edit)] => format!("{} > {}", &prose[edit.location.range.clone()], edit.text),
        _ => prose[finding.range.clone()].to_owned(),
    });
    super::fixture::joined(shown)
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let mut fixture = Fixture::new(SHOP);
    let saved = cases.iter().flat_map(|(prose, expected)| {
        ["\n", "\r\n", "\r"].map(|end| (prose.replace("\r\n", "\n").replace('\n', end), expected))
    });
    let found =
        saved.map(|(prose, expected)| (prose.clone(), dead(&mut fixture, &prose), expected));
    let wrong: Vec<_> = found.filter(|(_, found, expected)| found != **expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn check_harmless(sentences: &[&str]) {
    check(&sentences.iter().map(|prose| (*prose, "")).collect::<Vec<_>>());
}

#[test]
fn a_dead_path_comes_with_the_nearest() {
    check(&[
        ("Routes live in `src/old/routes.ts`.", "src/old/routes.ts > src/http/routes.ts"),
        ("The entry point is `src/index.ts`.", "src/index.ts > src/main.ts"),
        ("Start at `./src/main.tsx:12`.", "./src/main.tsx > ./src/main.ts"),
        ("Start at [main](src/main.js).", "src/main.js > src/main.ts"),
        ("The server is `src/http.ts`.", "src/http.ts > src/http"),
        ("Guides are in `app/docs/`.", "app/docs/ > docs/"),
        ("Helpers are in `src/utils/`.", "src/utils/ > src/util/"),
        ("Helpers are in `lib/utils/`.", "lib/utils/"),
        ("- `scripts/`: chores", "scripts/"),
        ("Read [the guide](docs/setpu.md#install).", "docs/setpu.md > docs/setup.md"),
        ("See `HOOKS.md`.", "HOOKS.md"),
        ("```sh\nbash scripts/seed.sh\n```", "scripts/seed.sh"),
        ("| File | Role |\n|-|-|\n| `src/db.ts` | Queries |", "src/db.ts"),
    ]);
}

#[test]
fn a_dead_script_comes_with_the_nearest() {
    check(&[
        ("Run `npm run tset`.", "tset > test"),
        ("```bash\r\nnpm ci\r\nnpm run lint && pnpm run tset # all\r\n```", "tset > test"),
        ("Ship with `make deplyo`.", "deplyo > deploy"),
    ]);
}

#[test]
fn a_rule_still_names_what_should_exist() {
    let paths = [
        "Never edit `src/gone.ts`.",
        "Do not delete `src/gone.ts`.",
        "If you add a route, update `src/gone.ts`.",
        "Don't call fetch; use `src/gone.ts`.",
        "Write your tests in `src/gone.ts`.",
        "New routes go in `src/gone.ts`.",
        "The parser, which was hard to get right, is in `src/gone.ts`.",
        "# Example shop\n\nSee `src/gone.ts`.",
    ];
    check(&paths.map(|prose| (prose, "src/gone.ts")));
    let scripts = [
        "Always run `npm run gone`.",
        "Before you commit, run `npm run gone` or CI will fail.",
        "## Checks before you commit\n\n- `npm run gone`",
        "If you change the schema, run:\n\n```\nnpm run gone\n```",
        "Run `npm run gone` to refresh the generated types.",
    ];
    check(&scripts.map(|prose| (prose, "gone")));
    for path in ["src/teas/new/page.tsx", "src/to-json.ts", "src/format-name.ts", "src/NavBar.ts"] {
        check(&[(&format!("See `{path}`."), path)]);
    }
}

#[test]
fn what_only_looks_like_a_path_is_left_alone() {
    check_harmless(&[
        "Tests match `src/**/*.test.ts` and `src/{a,b}.ts`.",
        "See `src/<name>.ts`, `src/foo.ts`, `path/to/file.ts`, `src/MyThing.ts`, `src/new-page.ts`.",
        "See `https://example.com/a.md`, [b](https://example.com/b.md) and [c](#top).",
        "Import `next/link`, `next/server.js`, `@scope/package` and `node:fs/promises`.",
        "Send `application/json` or `text/html`.",
        "Branch from `origin/main` as `docs/typo`. Branches start with `fix/`.",
        "- `feat/` for features",
        "Look in `dist/index.js` and `src/cache/data.json`.",
        "Do not create `src/gone.ts`.",
        "Never add these:\n\n- `src/gone.ts`",
        "Deleted `old.js` and `src/old.js`.",
        "`src/gone.ts` was removed.",
        "Allow `10.0.0.0/24`, and set `example.io/some-label`.",
        "Create `src/gone.ts`.",
        "Um arquivo, por exemplo:\n- `src/gone.ts`",
        "It was decided in command-center `plans/v2.md`.",
        "Name it by type. E.g.: use `src/gone.ts`. Each route has a file: `routers/a/b.ts`.",
        "See `docs/gone.md` in that repo.",
        "`src/hooks/` 为空。`npm run gone`（若有）",
        "Keys are in `userData/auth.json`.",
        "If `src/gone.ts` is there, read it.",
        "State is in `~/.shop/`:\n\n- `sessions/`",
        "Use `bun test`, not `npm run gone`. Run `npm run <script>`.",
        "Use `src/util/dates` and `util/dates.ts`.",
    ]);
}

#[test]
fn a_path_in_another_repository_or_on_another_disk_is_left_alone() {
    check_harmless(&[
        "See [main](/home/ann/shop/src/main.ts).",
        "This covers `shop/docs/` and `shop/docs/setup.md`.",
        "The index is kept by the frontend repository in `docs/index.json`.",
        "Run `bash scripts/refresh.sh` from the frontend worktree.",
    ]);
    check(&[
        ("See [it](/src/gone.ts).", "/src/gone.ts"),
        ("From the repository root, read `src/gone.ts`.", "src/gone.ts"),
        ("Dates are in `http/dates.ts`.", "http/dates.ts > src/util/dates.ts"),
    ]);
}

#[test]
fn a_folder_that_git_would_not_keep_is_left_alone() {
    check_harmless(&[
        "Images are in `src/assets/`.",
        "Hooks belong under `src/hooks/`.",
        "Each mask is recorded in `public/masks.json`.",
        "Kinds of node:\n\n- `input/`: sources",
        "Shared code lives in `src/(group)/shared/`.",
    ]);
    let (mut fixture, prose) = (Fixture::new(SHOP), "The core is in `src/native/`.");
    assert_eq!(dead(&mut fixture, prose), "src/native/");
    fixture.write(".gitignore", "src/native/core\n");
    assert_eq!(dead(&mut fixture, prose), "");
}

#[test]
fn a_module_name_and_an_installed_skill_are_left_alone() {
    check_harmless(&["## Import paths\n\n- `src/logger`"]);
    let mut fixture = Fixture::new(SHOP);
    fixture.write("src/util/AGENTS.md", "The logger is `util/logger`.");
    fixture.write(".agents/skills/react/AGENTS.md", "See [more](./more.md).");
    assert_eq!(dead(&mut fixture, "The logger is in `src/logger`."), "");
}

#[test]
fn a_pattern_a_plan_and_a_past_are_left_alone() {
    check_harmless(&[
        "Migrations are `src/YYYYMMDDHHMMSS_title.sql`. Gates are `docs/Bxx.json`.",
        "## Not in phase 1\n\n- `src/viewer`",
        "This lifts the loop out of `src/gone.ts`.",
        "Test binary: `src/unit-test`.",
        "1. `./config.toml` (current working directory)",
    ]);
}

#[test]
fn a_link_that_shows_its_target_is_reported_once() {
    check(&[("See [`docs/gone.md`](docs/gone.md).", "docs/gone.md")]);
}

#[test]
fn a_link_that_climbs_starts_at_its_document() {
    let mut fixture = Fixture::new(SHOP);
    fixture
        .write("src/AGENTS.md", "[a](../docs/setup.md) [b](../docs/gone.md) [c](../../other/a.md)");
    let findings = fixture.db.report().diagnostics();
    let dead: Vec<_> = findings.iter().filter(|it| it.code == Code::DeadPath).collect();
    assert!(matches!(dead[..], [only] if only.message.contains("../docs/gone.md")), "{dead:?}");
}

#[test]
fn a_dead_route_comes_with_the_nearest() {
    check(&[
        ("Call `/api/tees`.", "/api/tees > /api/teas"),
        ("Call `GET /api/tea/:id?full=1`.", "/api/tea/:id > /api/teas/:id"),
        ("Call `/api/stock`.", "/api/stock > /api/admin/stock"),
        ("Call `PUT /api/teas/{id}`.", "PUT > PATCH"),
        ("- `DELETE /api/teas`: Empties the shelf", "DELETE"),
        ("Call `POST /api/orders`.", "/api/orders"),
        ("The `/abuot` page is static.", "/abuot > /about"),
    ]);
}

#[test]
fn what_only_looks_like_a_dead_route_is_left_alone() {
    check_harmless(&[
        "Call `/api/teas/7`, `GET /api/teas/[id]`, `HEAD /api/teas/` and `/about#team`.",
        "All of `/api`, `/api/admin` and `/api/*` need a key.",
        "Fetch `/api/spec`, `/api/spec.json` and `/favicon.ico`.",
        "Each route logs to `/var/log/shop`. Routes are in `/app/routes`.",
        "Type `/review`. The `/page` command adds a page.",
        "We call `POST /v1/charges`. Ollama's `/api/chat` is slow. Call `/api/tags` on Ollama.",
        "## Ollama API\n\n- `POST /api/chat`",
        "Call `/api/foo` or `/api/my-route`.",
        "Call `/api/coffees` or `/api/v0/teas`.",
    ]);
}

#[test]
fn a_path_is_read_wherever_people_write_one() {
    check(&[
        ("Views live in `src/views/**/*.ts`, and helpers in `src/util/*.ts`.", "src/views/"),
        ("Each is `src/views/<name>.ts`.", "src/views/"),
        ("**src/old_shop.ts**: the shop", "src/old_shop.ts"),
        ("The shop (src/lost.ts) sells tea.", "src/lost.ts"),
        ("Each has a file, as in `kit/time/dates.ts`.", "kit/time/dates.ts > src/util/dates.ts"),
        ("Config: `package.json`, `vercel.json` and `turbo.json`.", "turbo.json"),
        ("## Conventions\n\n- `src/old/http/`: handlers", "src/old/http/ > src/http/"),
        ("Read [the steps](docs/setup.md/steps.md).", "docs/setup.md/steps.md"),
    ]);
    check_harmless(&[
        "We use Next.js for input/output, and/or lint/typing, as in owner/repo.",
        "See src/main.ts, [src/main.ts](src/main.ts) and https://example.com/src/gone.ts.",
    ]);
}

#[test]
fn a_heading_and_a_line_must_exist() {
    let mut fixture = Fixture::new(SHOP);
    fixture.write("docs/setup.md", "# Set `up` & go\n\n<a id=\"own\"></a>\n\n## Install\n");
    for (prose, expected) in [
        ("[a](docs/setup.md#set-up--go) [b](docs/setup.md#own) [c](docs/setup.md#L5)", ""),
        ("[a](docs/setup.md#instal)", "instal > install"),
        ("# Shop\n\n[a](#shop) [b](#prices)", "prices"),
        ("See `docs/setup.md:5` and `docs/setup.md:60`.", "60"),
    ] {
        assert_eq!(dead(&mut fixture, prose), expected, "{prose}");
    }
}

#[test]
fn an_import_starts_at_its_own_file() {
    for (import, count) in [("@AGENTS.md", 1), ("@../AGENTS.md", 0)] {
        let fixture =
            Fixture::new(&format!("//- AGENTS.md\nHi.\n//- .claude/CLAUDE.md\n{import}\n"));
        let findings = fixture.db.report().diagnostics().into_iter();
        assert_eq!(findings.filter(|it| it.code == Code::DeadPath).count(), count, "{import}");
    }
}

#[test]
fn a_comment_silences_one_line() {
    check(&[
        ("<!-- agentsmap-ignore -->\nSee `src/a.ts`.\nSee `src/b.ts`.", "src/b.ts"),
        ("<!-- agentsmap-ignore -->\n\nSee `src/a.ts`.\n\nSee `src/b.ts`.", "src/b.ts"),
        ("- `src/a.ts` <!-- agentsmap-ignore -->\n- `src/b.ts`", "src/b.ts"),
        ("<!-- agentsmap-ignore -->\n- `src/a.ts`\n- `src/b.ts`", "src/b.ts"),
        ("<!-- agentsmap-ignore -->\n```\nnpm run aa\n```\n`npm run bb`", "bb"),
        ("```\n# agentsmap-ignore\nnpm run aa\nnpm run bb\n```", "bb"),
    ]);
}

#[test]
fn a_finding_goes_when_its_file_appears() {
    let (mut fixture, prose) = (Fixture::new(SHOP), "See `lib/db.ts` and `/api/orders`.");
    assert_eq!(dead(&mut fixture, prose), "lib/db.ts, /api/orders");
    fixture.write("lib/db.ts", "");
    fixture.write("app/routes/api/orders.ts", "export const GET = () => {};");
    assert_eq!(dead(&mut fixture, prose), "");
}

#[test]
fn alternatives_patterns_and_named_folders_are_left_alone() {
    check_harmless(&[
        "It loads `package.json` or `src/package.yml`.",
        "A schema bump needs `src/upgrade-X.Y.Z.ts`.",
        "Do not read the [notes](notes/) folder.",
        "| 類型 | 位置 |\n|---|---|\n| Calendar | `src/calendar/` |",
    ]);
    let mut fixture = Fixture::new("//- .tools/bin/verify.sh\n");
    assert_eq!(
        dead(&mut fixture, "Scripts are in `.tools/bin`.\n\n- `./verify.sh`\n- `./gone.sh`"),
        "./gone.sh"
    );
}

#[test]
fn a_nested_copy_of_another_projects_file_is_left_alone() {
    let names =
        |count: usize| (0..count).map(|n| format!("- `src/part{n}.ts`\n")).collect::<String>();
    for (file, written, reported) in
        [("docs/AGENTS.md", 3, 3), ("docs/AGENTS.md", 20, 0), ("AGENTS.md", 20, 20)]
    {
        let fixture = Fixture::new(&format!("//- {file}\n{}", names(written)));
        let findings = fixture.db.report().diagnostics().into_iter();
        assert_eq!(
            findings.filter(|it| it.code.as_str() == "dead-path").count(),
            reported,
            "{file}"
        );
    }
}

#[test]
fn a_question_a_choice_and_an_open_list_are_left_alone() {
    check_harmless(&[
        "Does it import from `src/gone/`? Then stop.",
        "Helpers live in `src/gone.ts` or beside their callers.",
        "One file for each topic: `src/teas.ts`, `src/cups.ts`, etc.",
        "`src/gone.ts` must never exist.",
        "## What to delete\n\n- `src/gone.ts`",
        "Run `npm run gone` (if configured).",
        "Usa `src/gone.ts` (cuando exista).",
        "- Tests (once added): `npm run gone`",
        "- `src/gone.ts`: the mail client (if we have one)",
    ]);
}

#[test]
fn what_a_step_is_about_to_make_is_left_alone() {
    check_harmless(&[
        "Write the types in `src/newpkg/types.ts`.",
        "It is kept for future use. Then:\n\n1. Fill in `src/gone.ts`",
        "```sh\n# Create an import script\nbash scripts/gone.sh\n```",
        "```sh\ncd new-shop\nnpm run gone\n```\n\nOr `cd ../other && npm run gone`.",
        "Decisions are in `docs/adr/`.",
        "Add a migration at `src/0002.sql`. To add a page, make `src/gone.tsx`.",
        "Store helpers in `src/gone.ts`.",
        "Demos must live under `src/demo/`.",
        "The image runs `node src/main.js`. It is compiled to `src/bundle.cjs`.",
        "## Folder conventions\n\n- `src/hooks/`: hooks",
    ]);
    check(&[
        ("```sh\n# Create one\nbash scripts/a.sh\n\nbash scripts/b.sh\n```", "scripts/b.sh"),
        ("```sh\ncd src/util\nnpm run gone\n```", "gone"),
        ("```sh\ncd new-shop\n```\n\nRun `npm run gone`.", "gone"),
        ("## Conventions\n\n- `src/gone.ts`: hooks", "src/gone.ts"),
    ]);
}

#[test]
fn a_path_that_starts_elsewhere_is_left_alone() {
    check_harmless(&[
        "Types come from the kit's `lib/types.ts`. Its `tests/all.ts` covers them.",
        "The API is in a separate repo. Orders are in `src/gone.ts`.",
        "The API is in a sibling repo.\n\nOrders are in `server/orders.ts`.",
        "Quotas are elsewhere (see `billing/PLANS.md`).",
        "The editor needs `.vscode/settings.json`.",
        "The loop is `src/http/run_server`, and `src/http/useRoute` calls it.",
    ]);
    check(&[
        ("The API is in a sibling repo.\n\nOurs is `src/gone.ts`.", "src/gone.ts"),
        ("The menu is `src/http/Menu`.", ""),
    ]);
    let mut fixture = Fixture::new("//- crates/lib/src/state.rs\n//- app/(shop)/cart/page.tsx\n");
    assert_eq!(dead(&mut fixture, "See `lib/state.rs` and `app/cart/page.tsx`."), "");
}

#[test]
fn a_url_that_another_server_may_answer_is_left_alone() {
    check_harmless(&[
        "The signal daemon exposes:\n\n- `GET /api/check`",
        "Call `/api/{kind}-teas`.",
        "`DELETE /api/teas` returns 405.",
        "All routes are prefixed with `/v1`.",
    ]);
    let prose = "Call `POST /api/orders`.";
    for (file, text, expected) in [
        ("tools/package.json", "{}", "/api/orders"),
        ("api/package.json", r#"{ "dependencies": { "express": "5" } }"#, ""),
        ("api/go.mod", "", ""),
        ("functions/api/orders.js", "", ""),
        ("app/lib/api/orders.ts", "", "/api/orders"),
        ("docs/requirements.txt", "", "/api/orders"),
        ("src-tauri/Cargo.toml", "", "/api/orders"),
        ("mock/package.json", r#"{ "devDependencies": { "express": "5" } }"#, "/api/orders"),
    ] {
        let mut fixture = Fixture::new(SHOP);
        fixture.write(file, text);
        assert_eq!(dead(&mut fixture, prose), expected, "{file}");
    }
    let mut fixture = Fixture::new(SHOP);
    fixture.write("api/go.mod", "");
    assert_eq!(dead(&mut fixture, "Call `DELETE /api/teas`."), "DELETE");

    let mut fixture = Fixture::new(SHOP);
    fixture.write("worker/AGENTS.md", prose);
    assert_eq!(
        fixture
            .db
            .report()
            .findings
            .iter()
            .filter(|it| it.diagnostic.code == Code::DeadRoute)
            .count(),
        1
    );
    fixture.write("worker/package.json", "{}");
    assert_eq!(dead(&mut fixture, ""), "");
}

#[test]
fn above_the_apps_a_url_must_look_like_one_of_theirs() {
    let mut fixture = Fixture::new(
        r#"
        //- package.json
        { "workspaces": ["site"] }
        //- site/package.json
        { "dependencies": { "next": "16" } }
        //- site/app/teas/green/page.tsx
        export default 1;"#,
    );
    let prose = "See the `/mcp` route, `/api/status` and `/teas/black`.";
    assert_eq!(dead(&mut fixture, prose), "/teas/black");
}

#[test]
fn everyday_words_are_no_hedge() {
    let scripts = [
        "Run `npm run gone` to remove old files.",
        "```sh\ngit clone https://example.com/shop.git\ncd shop\nnpm run gone\n```",
        "```sh\ncd \"src\"\nnpm run gone\n```",
        "```sh\ncd $(git rev-parse --show-toplevel)\nnpm run gone\n```",
    ];
    check(&scripts.map(|prose| (prose, "gone")));
    let paths = [
        "The Redux store is in `lib/gone.sh`.",
        "Auth is in `lib/gone.sh`. Keep it small for future readers.",
        "We use the Stripe checkout and the user repository.\n\nAuth is in `lib/gone.sh`.",
        "```sh\n# Start without Docker\nbash lib/gone.sh\n```",
    ];
    check(&paths.map(|prose| (prose, "lib/gone.sh")));
    check(&[("Run `./tools/setup.sh` first.", "./tools/setup.sh")]);
    let routes = [
        "Use `DELETE /api/gone` to delete an order.",
        "The HTTP endpoints:\n\n- `GET /api/gone`",
        "The API exposes:\n\n- `GET /api/gone`",
        "The app's health check is `GET /api/gone`.",
    ];
    check(&routes.map(|prose| (prose, "/api/gone")));
}

#[test]
fn a_file_beside_the_dead_one_is_nearer_than_one_above() {
    let mut fixture = Fixture::new("//- docs/README.mdx\n//- README.md\n");
    assert_eq!(dead(&mut fixture, "See `docs/README.md`."), "docs/README.md > docs/README.mdx");
}
