//! `watch`.

use crate::harness::{Watcher, assert_lacks};
use crate::{MANIFEST, PAGE, assert_keeps_prose_and_crlf, shop};

#[track_caller]
fn wait_for(watcher: &mut Watcher<'_>, part: &str) {
    watcher.wait_for_manifest(part, |manifest| manifest.contains(part));
}

#[test]
fn it_follows_saves_new_folders_and_deletions() {
    let project = shop();
    let mut watcher = Watcher::start(&project);
    let handler = |method| format!("export const {method} = () => new Response();\r\n");
    project.write("app/api/green tea/route.ts", handler("PUT"));
    wait_for(&mut watcher, "PUT");
    project.write("app/api/green tea/route.ts", handler("PATCH"));
    wait_for(&mut watcher, "PATCH");
    project.remove("app/api");
    watcher.wait_for_manifest("no handler", |manifest| !manifest.contains("PATCH"));
    assert_keeps_prose_and_crlf(&project.read(MANIFEST));
    project.run("check").exits(0);
}

/// On Windows, a watch on `shelf/tea` would stop the user from renaming `shelf`.
#[test]
fn a_watched_folder_can_be_renamed() {
    let project = shop();
    project.write("app/shelf/tea/page.tsx", PAGE);
    let mut watcher = Watcher::start(&project);
    wait_for(&mut watcher, "/shelf/tea");
    project.rename("app/shelf", "app/pantry");
    wait_for(&mut watcher, "/pantry/tea");
    assert_lacks(&project.read(MANIFEST), "shelf");
}

#[test]
fn a_renamed_folder_is_still_watched() {
    let project = shop();
    project.write("app/shelf/tea/page.tsx", PAGE);
    let mut watcher = Watcher::start(&project);
    wait_for(&mut watcher, "/shelf/tea");
    project.rename("app/shelf", "app/pantry");
    wait_for(&mut watcher, "/pantry/tea");
    project.write("app/pantry/tea/green/page.tsx", PAGE);
    wait_for(&mut watcher, "/pantry/tea/green");
}

/// On macOS, there is room for only 21 separate watches.
#[test]
fn many_folders_need_no_polling() {
    let project = shop();
    project.write(".agents-md.json", r#"{ "sections": { "routes": "inline" } }"#);
    for number in 0..30 {
        project.write(&format!("app/p{number}/page.tsx"), PAGE);
    }
    let mut watcher = Watcher::start(&project);
    project.write("app/p29/cart/page.tsx", PAGE);
    wait_for(&mut watcher, "/p29/cart");
    assert_lacks(&project.run("logs").exits(0).stdout, "polling");
}

#[cfg(windows)]
#[test]
fn it_writes_once_another_program_lets_go() {
    let project = shop();
    let mut watcher = Watcher::start(&project);
    let held = crate::hold_open(&project.path(MANIFEST));
    project.write("app/cart/page.tsx", PAGE);
    // It gives up only after a wait of its own, in which the watcher has tried too.
    project.run("generate").exits(2);
    drop(held);
    wait_for(&mut watcher, "/cart");
    assert_lacks(&project.run("logs").exits(0).stdout, "permission denied");
}
