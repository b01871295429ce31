//! What differs between Linux, macOS and Windows: paths, line endings, watches and open files.
//!
//! The release workflow runs these tests on each system, and `cargo xtask test --only-windows` under
//! Wine. So they need no Bun, git, shell or symbolic link.

#[path = "../e2e/harness/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the end-to-end tests use the rest")]
mod harness;

mod daemon;
mod generate;
mod hook;
mod lsp;
mod setup;
mod watch;

use std::path::{Path, PathBuf};

use harness::Project;

const MANIFEST: &str = "AGENTS.md";
const PROSE: &str = "# Shop\r\n\r\nBrew tea.\r\n";
const PAGE: &str = "export default function Page() {\r\n  return <main />;\r\n}\r\n";

/// A Next.js app with CRLF line endings, in a folder whose name has spaces.
fn shop() -> Project {
    let project = Project::empty().moved_to("my tea shop");
    project.write("package.json", "{\r\n  \"dependencies\": { \"next\": \"16.0.0\" }\r\n}\r\n");
    project.write("app/page.tsx", PAGE);
    project.write(MANIFEST, PROSE);
    project
}

/// `path` with its drive letter in each case. VS Code passes on a small one.
fn spellings(path: &Path) -> Vec<PathBuf> {
    match path.to_str().unwrap().split_once(":\\") {
        Some((drive, rest)) => [drive.to_uppercase(), drive.to_lowercase()]
            .map(|drive| format!("{drive}:\\{rest}").into())
            .into(),
        None => vec![path.to_owned()],
    }
}

#[track_caller]
fn assert_keeps_prose_and_crlf(text: &str) {
    assert!(text.starts_with(PROSE), "{text:?}");
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count(), "{text:?}");
}

/// Opens a file as a virus scanner may: others can read it, but not replace it.
#[cfg(windows)]
fn hold_open(path: &Path) -> std::fs::File {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    std::fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap()
}
