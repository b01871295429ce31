//! `lsp`, with each editor's way to spell a folder.

use std::path::Path;

use serde_json::json;

use crate::harness::editor::uri;
use crate::harness::{Editor, Project};
use crate::{MANIFEST, PAGE, assert_keeps_prose_and_crlf, shop, spellings};

const CART: &str = "app/my cart/page.tsx";

/// VS Code sends `c%3A`, and Neovim `C:`.
fn uris(folder: &Path) -> Vec<String> {
    let both = |path: &Path| [uri(path), uri(path).replace("%3A", ":")];
    let mut uris: Vec<_> = spellings(folder).iter().flat_map(|path| both(path)).collect();
    uris.dedup();
    uris
}

/// Runs `test` for each spelling, in a new project that has a block.
fn with_each_uri(test: impl Fn(&Project, &str)) {
    for index in 0..uris(&shop().path("")).len() {
        let project = shop();
        project.generate();
        test(&project, &uris(&project.path(""))[index]);
    }
}

#[test]
fn each_save_updates_the_manifest() {
    with_each_uri(|project, root| {
        let mut editor = Editor::start(project, root, |_| {});
        for (file, url) in [(CART, "/my cart"), ("app/till/page.tsx", "/till")] {
            editor.open_with(file, PAGE);
            editor.save(file);
            editor.wait_until(url, |editor| editor.text(MANIFEST).contains(url));
        }
        editor.quit();
        assert_keeps_prose_and_crlf(&project.read(MANIFEST));
    });
}

#[test]
fn a_finding_comes_back_in_the_editors_spelling() {
    with_each_uri(|project, root| {
        project.write(CART, PAGE);
        let mut editor = Editor::start(project, root, |params| {
            params["initializationOptions"]["autoWrite"] = json!(false);
        });
        editor.wait_for_finding(CART, "not-in-agents-md");
        for message in editor.messages("textDocument/publishDiagnostics") {
            assert!(project.exists(&editor.file(&message["params"]["uri"])), "{message}");
        }
        editor.quit();
    });
}
