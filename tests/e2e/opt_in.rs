//! An app has a block only if its team asked for one.

use crate::harness::shop::shop;
use crate::harness::{PAGE, Project, assert_contains, assert_lacks, findings};

fn monorepo() -> Project {
    let project = Project::empty();
    project.write("package.json", r#"{ "workspaces": ["apps/*"] }"#);
    ["admin", "web"].iter().for_each(|name| add_app(&project, name));
    project
}

fn add_app(project: &Project, name: &str) {
    let package = format!(r#"{{ "name": "{name}", "dependencies": {{ "next": "16.0.0" }} }}"#);
    project.write(&format!("apps/{name}/package.json"), package);
    project.write(&format!("apps/{name}/app/page.tsx"), PAGE);
}

#[test]
fn without_a_block_only_the_prose_can_fail() {
    let project = shop(5);
    project.write("app/(copy)/page.tsx", PAGE);
    project.write("AGENTS.md", "# Shop\n");
    project.run("check --deny-warnings").exits(0);

    project.write("AGENTS.md", "# Shop\n\nRun `npm run brew`.\n");
    project.run("check --deny-warnings").exits(1);
    assert_eq!(project.read("AGENTS.md"), "# Shop\n\nRun `npm run brew`.\n");
    assert_eq!(findings(&monorepo().run("check --json").exits(0).json()), [""; 0]);
}

#[test]
fn a_patties_app_or_one_with_targets_must_have_its_block() {
    let with_targets = shop(1);
    with_targets.write(".agents-md.json", r#"{ "targets": ["AGENTS.md"] }"#);
    for project in [with_targets, Project::app("")] {
        project.run("check --json").exits(1).diagnostic("stale-manifest");
    }
}

#[test]
fn the_index_names_only_maps_that_exist() {
    let project = monorepo();
    assert_contains(&project.generate(), "`apps/admin/AGENTS.md`");
    add_app(&project, "new");
    project.run("check --deny-warnings").exits(0);
    assert_contains(&project.generate(), "`apps/new/AGENTS.md`");

    ["admin", "web", "new"].iter().for_each(|it| project.remove(&format!("apps/{it}/AGENTS.md")));
    assert_eq!(
        project.run("check --json").exits(1).diagnostic("stale-manifest")["file"],
        "AGENTS.md"
    );
}

#[test]
fn a_skipped_app_gets_no_block_even_with_settings_of_its_own() {
    let project = monorepo();
    project.write(".agents-md.json", r#"{ "skipApps": ["./apps/admin/"] }"#);
    project.write("apps/admin/.agents-md.json", "{}");
    let index = project.generate();
    assert_contains(&index, "`apps/web/AGENTS.md`");
    assert_lacks(&index, "admin");
    assert!(!project.exists("apps/admin/AGENTS.md"));
    project.run("check --deny-warnings").exits(0);
}
