//! A command must work in the folder where the prose puts it.

use agentsmap_protocol::Code;

use super::fixture::{Fixture, joined};

const MONOREPO: &str = r#"
    //- package.json
    { "name": "root", "scripts": { "lint": "turbo run lint", "format": "" } }
    //- pnpm-workspace.yaml
    packages: ["apps/*"]
    //- turbo.json
    { "tasks": { "all": {} } }
    //- nx.json
    {}
    //- apps/web/package.json
    { "name": "@shop/web", "scripts": { "dev": "", "test:ui": "" } }
    //- apps/api/package.json
    { "name": "api", "scripts": { "seed": "" } }"#;

/// Each case is prose, and the dead names in it.
#[track_caller]
fn check(files: &str, cases: &[(&str, &str)]) {
    let mut fixture = Fixture::new(files);
    let found = cases.iter().map(|&(prose, expected)| {
        fixture.write("AGENTS.md", prose);
        let findings = fixture.db.report().findings.iter();
        let dead =
            findings.filter(|it| matches!(it.diagnostic.code, Code::DeadPath | Code::DeadScript));
        (prose, joined(dead.map(|it| prose[it.range.clone()].to_owned())), expected)
    });
    let wrong: Vec<_> = found.filter(|(_, found, expected)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_flag_or_a_filter_hides_no_script() {
    check(
        MONOREPO,
        &[
            ("`pnpm --filter web run dev`", ""),
            ("`pnpm --filter web run test-ui`", "test-ui"),
            ("`pnpm --filter web run test:browser`", "test:browser"),
            ("`pnpm --dir=apps/web run smoke`", "smoke"),
            ("`pnpm -r run types`", "types"),
            ("`pnpm -r run seed`", ""),
            ("`pnpm run lint --filter shed`, `pnpm run format --filter shed`", "shed"),
            ("`pnpm -F api dev`", "dev"),
            ("`pnpm --filter shed dev`", "shed"),
            ("`pnpm --filter './apps/*' dev`", ""),
            ("`pnpm --filter <name> run dev`", ""),
            ("`npm run seed -w @shop/web`", "seed"),
            ("`npm run seed -w apps/api`", ""),
            ("`yarn workspace api run dev`", "dev"),
            ("`bun --cwd apps/api run seed`", ""),
            ("`CI=1 npx turbo run all dev types --filter=api`", "types"),
            ("`nx run shed:build` and `nx test api`", "shed"),
            ("`echo 'a; npm run types'`", ""),
            ("`pnpm --unknown value run types`", ""),
        ],
    );
}

#[test]
fn a_script_must_be_where_its_command_runs() {
    check(
        MONOREPO,
        &[
            ("`cd apps/web && pnpm run seed`", "seed"),
            ("`(cd apps/web && pnpm dev) && pnpm lint`", ""),
            ("```sh\ncd apps/web\npnpm lint\n```", "lint"),
            ("```sh\ncd apps/web\npnpm dev\n\npnpm lint\n```", ""),
            ("```sh\ncd apps/web && pnpm dev\npnpm lint\n```", ""),
            ("`pnpm run seed`", ""),
            ("```sh\npnpm lint\npnpm format\npnpm run seed\n```", "seed"),
            ("```sh\npnpm lint\npnpm format\npnpm run seed # in api\n```", ""),
        ],
    );
}

#[test]
fn other_tools_are_read() {
    let files = r#"
        //- go.mod
        module example.com/bikes
        //- site/package.json
        {"name":"site"}
        //- tools/boot.sh
        //- .mise/tasks/build
        #MISE alias="b"
        //- svc/pyproject.toml
        [tool.taskipy.tasks]
        test = "pytest"
        [tool.poe.tasks]
        serve = "uvicorn"
        //- svc/tox.ini
        [testenv:lint]
        //- svc/app/__init__.py
        //- svc/app/web.py"#;
    let fence = "```bash\ngo test ./lib/...\npnpm --dir=site/old test\nmise run proto\ncd svc\n\
        uv run task quick\n./tools/boot.sh\n```";
    check(
        files,
        &[
            (fence, "./lib, site/old, proto, quick, ./tools/boot.sh"),
            ("`mise run build`, `mise run b`, `uv run task test`, `go test ./...`", ""),
            ("`go build -o ./bikes ./tools`", ""),
            ("`poetry run poe serve`, `poe watch`", "watch"),
            ("`tox -e py312,lint`, `tox -e docs`", "docs"),
            ("`cd svc && uvicorn app.main:app`", "app.main"),
            ("`cd svc && python -m app.web && python -m http.server`", ""),
            ("`uv run pytest -x checks/test_a.py::b`", "checks/test_a.py"),
            ("`mise exec -- node tools/seed.js`", "tools/seed.js"),
        ],
    );
}

#[test]
fn what_a_task_file_may_include_is_unknown() {
    let files = "//- Makefile\nifneq ($(wildcard extra.mk),)\n  include extra.mk\nendif\nall:\n";
    check(files, &[("Run `make ship` before a release.", "")]);
    let files = "//- Makefile\nall:\n//- docs/Makefile\nhtml:\n\
        //- Taskfile.yml\nincludes: { db: ./db }\ntasks: { lint: { aliases: [l] } }\n";
    check(
        files,
        &[
            ("`make -C docs html`, `make -j4 all V=1`, `make sure it works`", ""),
            ("`make -C docs all`", "all"),
            ("`task l`, `task db:seed`, `task fmt`", "fmt"),
        ],
    );
}

#[test]
fn cargo_needs_its_packages_and_targets() {
    let files = "//- Cargo.toml\n[package]\nname = \"shop\"\n//- examples/till.rs\n";
    check(
        files,
        &[
            ("`cargo run -p shop --example till -- --bin x`, `cargo install --bin rg`", ""),
            (
                "`cargo test -p shed`, `cargo run --bin till`, `cargo xtask lint`",
                "shed, till, xtask",
            ),
        ],
    );
}
