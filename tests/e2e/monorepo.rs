//! Several apps in one project.

use serde_json::json;

use crate::harness::{Output, PAGE, Project, Watcher, assert_contains, row, tool};

fn monorepo() -> Project {
    let project = Project::app(
        r#"//- package.json
           { "workspaces": ["apps/*", "packages/*"] }
           //- packages/ui/package.json
           { "name": "@shop/ui", "main": "index.ts" }
           //- packages/ui/index.ts
           export interface Props { size: number }
           //- apps/shop/app/islands/Cup.tsx
           import type { Props } from "@shop/ui";
           export default (props: Props) => null;"#,
    );
    project.remove("app");
    project.remove("patties.config.ts");
    for app in ["admin", "shop"] {
        add_app(&project, app);
    }
    project
}

fn add_app(project: &Project, name: &str) {
    project
        .write(&format!("apps/{name}/package.json"), r#"{ "dependencies": { "patties": "*" } }"#);
    project.write(&format!("apps/{name}/app/tools/{name}.ts"), tool(name, "", "'Serves'"));
}

#[test]
fn an_apps_block_is_the_same_from_the_root_and_from_inside() {
    let project = monorepo();
    assert_contains(&project.generate(), "| `apps/shop/AGENTS.md` | Patties |");
    assert_contains(
        row(&project.read("apps/shop/AGENTS.md"), "shop").unwrap(),
        r#""required":["id"]"#,
    );
    for folder in ["apps/shop/app", "packages/ui", ""] {
        Output::of(project.command("check").current_dir(project.path(folder))).exits(0);
    }
    let inventory = project.run("inventory --json").exits(0).json();
    assert_eq!(inventory["apps"][1]["root"], "apps/shop");
    assert_eq!(inventory["apps"][1]["tools"][0]["file"], "apps/shop/app/tools/shop.ts");
}

#[test]
fn a_broken_app_holds_up_no_other() {
    let project = monorepo();
    project.write("apps/admin/patties.config.ts", "throw new Error('no');");
    let report = project.run("generate --json").exits(1).json();
    assert_eq!(report["written"], json!(["apps/shop/AGENTS.md", "AGENTS.md"]));
}

#[test]
fn the_watcher_follows_siblings_and_new_apps() {
    let project = monorepo();
    let mut watcher = Watcher::start(&project);
    project.write("packages/ui/index.ts", "export interface Props { volume: number }\n");
    assert_eq!(
        watcher.wait_for_event("updated", |_| true)["files"],
        json!(["apps/shop/AGENTS.md"])
    );
    assert_contains(&project.read("apps/shop/AGENTS.md"), "`volume: number`");

    add_app(&project, "blog");
    project.write("apps/blog/app/routes/about.tsx", PAGE);
    watcher.wait_for_row("apps/blog/AGENTS.md", "Patties");
    watcher.wait_until("the new app's block", || {
        project.read("apps/blog/AGENTS.md").contains("`/about`")
    });
}

#[test]
fn trust_in_the_root_covers_its_apps_and_nothing_else() {
    let project = monorepo();
    project.write("downloads/other/patties.config.ts", "export default {};\n");
    project.run("trust").exits(0);
    assert_contains(
        &project.run("trust --revoke apps/shop").exits(2).stderr,
        "trusted as a part of",
    );
    project.run("trust --revoke downloads/other").exits(0);
}

#[test]
fn the_block_of_an_app_that_is_gone_is_stale() {
    let project = monorepo();
    project.generate();
    for (app, stale) in [("admin", "apps/admin/AGENTS.md"), ("shop", "AGENTS.md")] {
        project.remove(&format!("apps/{app}/app"));
        project.run("generate");
        assert_eq!(
            project.run("check --json").exits(1).diagnostic("stale-manifest")["file"],
            stale
        );
    }
}
