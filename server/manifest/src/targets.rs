//! The files that get a block, and whether each can take one.

use std::path::{Path, PathBuf};

use agentsmap_code as code;
use agentsmap_db::{Content, File, Kind, real_path, settings};
use agentsmap_frameworks::{Db, all_markers, apps};
use agentsmap_protocol::Section;
use agentsmap_text::{Encoding, Markers, block};

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/";
const DOCUMENTS: &[&str] = &["md", "mdc", "mdx", "markdown", "txt"];
const STRUCTURED: &[&str] = &["json", "jsonc", "lock", "toml", "yaml", "yml", "env", "css", "sh"];

/// The names of the files that get the block, from `home`. `configured` are the framework's.
pub(super) fn targets(
    db: &dyn Db,
    home: File,
    markers: Markers,
    configured: Option<&Vec<String>>,
) -> Vec<String> {
    let defaults = || {
        let has_block =
            has_markers(db, File::behind(db, &home.path(db).join("CLAUDE.md")), markers);
        ["AGENTS.md"]
            .into_iter()
            .chain(has_block.then_some("CLAUDE.md"))
            .map(str::to_owned)
            .collect()
    };
    settings::settings(db, home).targets.as_ref().or(configured).cloned().unwrap_or_else(defaults)
}

/// The real path of `given`, or why it cannot be written, as the rest of a sentence about it.
pub fn writable_path(db: &dyn Db, root: &Path, given: File) -> Result<PathBuf, &'static str> {
    let path =
        real_path(db, given.path(db)).ok_or("is a loop of links. Replace it with a file.")?;
    let inside = path
        .strip_prefix(root)
        .or(Err("leads out of the project. Name a file inside it, or replace the link."))?;
    if inside.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
        return Err("is one of git's own files. Name another.");
    }
    let file = File::at(db, &path);
    let extension = file.name(db).rsplit_once('.').unwrap_or_default().1;
    if code::dialect(file.name(db)).is_some() || STRUCTURED.contains(&extension) {
        return Err("is code or data, which the block would break. Name a Markdown file.");
    }
    // The user chose the link's name, but a stranger's repository may point it at any file.
    let is_document = DOCUMENTS.iter().any(|it| it.eq_ignore_ascii_case(extension))
        || file.name(db).ends_with("rules")
        || file.name(db) == given.name(db);
    if !is_document && !all_markers().any(|markers| has_markers(db, file, markers)) {
        return Err("links to a file that is not Markdown. Replace the link with a file.");
    }
    obstacle_to_writing(db, file).map_or(Ok(path), Err)
}

/// Apart from the plan, so that an edit of the prose does not plan again.
#[salsa::tracked(returns(copy))]
fn obstacle_to_writing(db: &dyn Db, file: File) -> Option<&'static str> {
    match (file.kind(db), file.content(db)) {
        (Kind::Folder, _) => Some("is a folder. Name a file."),
        (_, Content::Text(text)) if text.encoding() == Encoding::Utf16 => {
            Some("is UTF-16, which agents do not read. Save it as UTF-8.")
        }
        (_, Content::Text(text)) if text.encoding() == Encoding::Binary => {
            Some("is not UTF-8 text. Unlock it if it is encrypted, or save it as UTF-8.")
        }
        (_, Content::Text(text)) if text.as_str().starts_with(LFS_POINTER) => {
            Some("is a pointer of Git LFS. Run `git lfs pull`.")
        }
        (_, Content::TooLarge) => Some("is over 4 MiB, far more than an agent reads. Shorten it."),
        (_, Content::Unreadable(_)) => {
            Some("cannot be read. Check that it is a regular file, and its permissions.")
        }
        _ => None,
    }
}

/// Whether a target in `home`, which has no outputs for now, has a block.
pub fn keeps_block(db: &dyn Db, home: File) -> bool {
    let layout = apps::around(db, home).map(|app| apps::layout(db, app));
    let markers = layout.map_or(Markers::OURS, |layout| layout.markers);
    let names = targets(db, home, markers, layout.and_then(|layout| layout.targets.as_ref()));
    names.iter().any(|name| has_markers(db, File::behind(db, &home.path(db).join(name)), markers))
}

/// Damaged markers count: the user should hear of them.
#[salsa::tracked(returns(copy))]
pub fn has_markers(db: &dyn Db, file: File, markers: Markers) -> bool {
    file.text(db).is_some_and(|text| block::find(text.as_bytes(), markers) != Ok(None))
}

/// The file of a section whose placement is `file`.
pub(super) fn section_file(section: Section) -> String {
    format!("AGENTS.{}.md", section.key())
}
