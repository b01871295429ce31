//! `generate` and `check`.

use crate::harness::{Output, assert_contains, assert_lacks};
use crate::{MANIFEST, PAGE, assert_keeps_prose_and_crlf, shop, spellings};

#[test]
fn a_second_write_replaces_the_first() {
    let project = shop();
    assert_contains(&project.generate(), "| `/` | GET |");
    project.write("app/green tea/page.tsx", PAGE);
    let finding = project.run("check --json").exits(1).diagnostic("not-in-agents-md");
    assert_eq!(finding["file"], "app/green tea/page.tsx");

    let manifest = project.generate();
    assert_contains(&manifest, "/green tea");
    assert_lacks(&manifest, "app\\");
    assert_keeps_prose_and_crlf(&manifest);
    project.run("check").exits(0);
}

#[test]
fn the_spelling_of_the_folder_changes_nothing() {
    let project = shop();
    let manifest = project.generate();
    for folder in spellings(&project.path("")) {
        Output::of(project.command("check").current_dir(&folder)).exits(0);
        Output::of(project.command("generate").arg(&folder).current_dir(project.path("../home")))
            .exits(0);
        assert_eq!(project.read(MANIFEST), manifest);
    }
}

#[test]
fn an_import_alias_and_a_workspace_are_followed() {
    let project = shop();
    project.remove("app");
    project.write("package.json", r#"{ "workspaces": ["apps/*"] }"#);
    project.write("apps/web/package.json", r#"{ "dependencies": { "next": "16.0.0" } }"#);
    let aliases = r#"{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }"#;
    project.write("apps/web/tsconfig.json", aliases);
    project.write("apps/web/lib/tea.ts", "export const PATCH = () => new Response();\r\n");
    project.write("apps/web/app/tea/route.ts", "export * from '@/lib/tea';\r\n");
    let route = project.inventory()["routes"][0].take();
    assert_eq!(route["methods"], serde_json::json!(["PATCH"]), "{route}");
}

#[cfg(windows)]
#[test]
fn a_file_that_another_program_holds_is_busy_and_whole() {
    let project = shop();
    let before = project.generate();
    project.write("app/cart/page.tsx", PAGE);
    let held = crate::hold_open(&project.path(MANIFEST));
    assert_contains(&project.run("generate").exits(2).stderr, "another program keeps it open");
    assert_eq!(project.read(MANIFEST), before);
    drop(held);
    assert_contains(&project.generate(), "/cart");
}
