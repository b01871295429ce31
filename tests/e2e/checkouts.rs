//! What git tracks and the disk lacks is unknown. What git ignores is not part of the project.

use crate::harness::git::{commit, git};
use crate::harness::{Output, PAGE, Project, Watcher, assert_contains, assert_lacks, findings};

fn repository() -> Project {
    let project = Project::empty();
    project.write_all(
        r#"//- package.json
        { "dependencies": { "next": "16" } }
        //- .agents-md.json
        { "sections": { "env": "inline" } }
        //- AGENTS.md
        The console is `app/admin/page.tsx`. See [the guide](docs/guide.md), `docs/` and `admin/page.tsx`.
        It reads `ADMIN_KEY` through `adminKey()`, and serves `/admin` and the page `/admin/users`.
        Run `npm run spell`.
        //- docs/package.json
        { "scripts": { "spell": "true" } }
        //- app/admin/[...all]/page.tsx
        export default () => 1;
        //- docs/guide.md
        //- app/api/route.ts
        export const GET = () => 1;
        //- app/admin/page.tsx
        export const adminKey = () => process.env.ADMIN_KEY; export default () => 1;"#,
    );
    git(&project, "init -q");
    project.generate();
    commit(&project);
    project
}

/// The findings, which must be the same with the cache and without.
#[track_caller]
fn check(project: &Project, arguments: &str, status: i32) -> Vec<String> {
    let warm = project.run(&format!("check --json {arguments}")).exits(status).json();
    let cold = project.run_alone(&format!("check --json --no-cache {arguments}")).json();
    assert_eq!(warm, cold);
    findings(&warm)
}

#[test]
fn a_sparse_checkout_keeps_the_block_and_finds_nothing_dead() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let project = repository();
        let before = project.read("AGENTS.md");
        assert_eq!(check(&project, "", 0), [""; 0]);

        git(&project, &format!("sparse-checkout set {index} app"));
        assert_eq!(check(&project, "", 0), [""; 0], "the docs bear on no block");

        git(&project, &format!("sparse-checkout set {index} app/api"));
        for arguments in ["", "--since HEAD"] {
            assert_eq!(check(&project, arguments, 1), ["app/admin:1 error unread-input"]);
        }
        assert_contains(&project.run("generate").exits(1).stderr, "is not checked out");
        assert_eq!(project.read("AGENTS.md"), before);

        git(&project, "sparse-checkout disable");
        assert_eq!(check(&project, "", 0), [""; 0]);
    }
}

#[test]
fn an_app_that_is_left_out_stays_in_the_index() {
    let project = Project::empty();
    project.write("package.json", r#"{ "workspaces": ["apps/*"] }"#);
    for (app, framework) in [("web", "next"), ("docs", "next"), ("blog", "gatsby")] {
        let package = format!(r#"{{ "dependencies": {{ "{framework}": "16" }} }}"#);
        project.write(&format!("apps/{app}/package.json"), package);
        project.write(&format!("apps/{app}/{framework}.config.js"), "export default {};");
        project.write(&format!("apps/{app}/app/page.tsx"), PAGE);
    }
    git(&project, "init -q");
    let before = project.generate();
    commit(&project);
    for index in ["--no-sparse-index", "--sparse-index"] {
        for (kept, unread) in [("blog", "docs"), ("docs", "blog")] {
            git(&project, &format!("sparse-checkout set {index} apps/web apps/{kept}"));
            assert_eq!(check(&project, "", 1), [format!("apps/{unread}:1 error unread-input")]);
            project.run("generate").exits(1);
            assert_eq!(project.read("AGENTS.md"), before);
            Output::of(project.command("check").current_dir(project.path("apps/web"))).exits(0);
        }
    }
}

#[test]
fn a_deleted_file_is_absent_until_git_skips_it() {
    let project = repository();
    project.remove("app/api/route.ts");
    assert_contains(&check(&project, "", 1).join("\n"), "stale-manifest");
    git(&project, "update-index --skip-worktree app/api/route.ts");
    assert_eq!(check(&project, "", 1), ["app/api/route.ts:1 error unread-input"]);
}

#[test]
fn a_submodule_that_is_not_initialised_keeps_the_block() {
    let project = repository();
    project.write("app/ee/page.tsx", PAGE);
    for step in ["init -q", "add -A", "commit -q -m work"] {
        git(&project, &format!("-C app/ee {step}"));
    }
    git(&project, "submodule add -q ./app/ee app/ee");
    git(&project, "submodule absorbgitdirs");
    assert_contains(&project.generate(), "`/ee`");
    commit(&project);

    git(&project, "submodule deinit -f app/ee");
    assert_eq!(check(&project, "", 1), ["app/ee:1 error unread-input"]);
    project.run("generate").exits(1);
    assert_contains(&project.read("AGENTS.md"), "`/ee`");
}

#[test]
fn what_git_ignores_adds_nothing_until_it_is_tracked() {
    let project = repository();
    project.write("app/page.tsx", format!("import './local'; {PAGE}"));
    let before = project.generate();
    project.write_all(
        "//- .gitignore
        /middleware.ts
        local.ts
        //- app/.gitignore
        scratch/
        //- .git/info/exclude
        mine
        //- middleware.ts
        export function middleware() { return process.env.OF_MIDDLEWARE; }
        //- app/local.ts
        process.env.OF_IMPORT;",
    );
    project.write(".git/personal", "notes\n");
    git(&project, "config core.excludesFile .git/personal");
    for folder in ["scratch/a", "scratch/b", "mine", "notes"] {
        project.write(&format!("app/{folder}/page.tsx"), "export default () => process.env.DEAL;");
    }
    assert_eq!(project.generate(), before);

    git(&project, "add -f app/scratch/a/page.tsx");
    let after = project.generate();
    assert_contains(&after, "`/scratch/a`");
    assert_contains(&after, "DEAL");
    assert_lacks(&after, "/scratch/b");
}

#[test]
fn an_ignored_instruction_file_is_still_checked() {
    let project = repository();
    project.write(".gitignore", "AGENTS.local.md\n.claude/\n");
    for (file, up) in [("AGENTS.local.md", "./"), (".claude/rules/mine.md", "../../")] {
        project.write(file, format!("See [the plan]({up}plan.md).\n"));
        assert_contains(&project.run("check").text(), file);
    }
}

#[test]
fn a_project_that_the_repository_around_it_ignores_has_its_rows() {
    let project = Project::empty();
    project.write(".gitignore", "*\n");
    project.write("shop/package.json", r#"{ "dependencies": { "next": "16" } }"#);
    project.write("shop/app/teas/page.tsx", PAGE);
    git(&project, "init -q");
    Output::of(project.command("generate").current_dir(project.path("shop"))).exits(0);
    assert_contains(&project.read("shop/AGENTS.md"), "`/teas`");
}

#[test]
fn the_watcher_follows_the_index() {
    let project = repository();
    project.write(".gitignore", "scratch/\n");
    project.write("app/scratch/page.tsx", PAGE);
    let mut watcher = Watcher::start(&project);
    git(&project, "add -f app/scratch/page.tsx");
    // After git has acted, the watcher writes nothing until the next edit.
    project.write("app/new/page.tsx", PAGE);
    watcher.wait_for_row("/scratch", "scratch");
    commit(&project);

    git(&project, "sparse-checkout set app/api app/scratch");
    watcher.wait_for_event("diagnostics", |event| event.to_string().contains("unread-input"));
    assert_contains(&project.read("AGENTS.md"), "app/admin/page.tsx` |");
}
