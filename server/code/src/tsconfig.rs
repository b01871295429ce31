//! The files that tell Bun how to compile and resolve a module.

use std::path::Path;

use agentsmap_db::{Content, File, config_file, digest, project};
use agentsmap_text::Encoding;
use serde_json::Value;

use super::resolve;
use crate::Db;

/// A hash of every config that applies to the modules in `folder`.
#[salsa::tracked(returns(copy))]
pub fn fingerprint(db: &dyn Db, folder: File) -> u64 {
    digest(at_or_above(db, folder.path(db)).map(|file| file.content(db)).collect::<Vec<_>>())
}

/// A config that Bun passes over in silence, so that its `paths` are lost: the cause and the fix.
pub fn obstacle(db: &dyn Db, folder: &Path) -> Option<String> {
    at_or_above(db, folder).find_map(|file| {
        let syntax = config_file::parse_jsonc(file.text(db)?)
            .err()
            .map(|error| format!("{} is invalid ({error}). Fix it.", project::relative(db, file)));
        syntax.or_else(|| utf16_advice(db, file))
    })
}

/// Bun reads only one of the kinds of UTF-16.
pub fn utf16_advice(db: &dyn Db, file: File) -> Option<String> {
    let is_utf16 =
        matches!(file.content(db), Content::Text(text) if text.encoding() == Encoding::Utf16);
    is_utf16.then(|| {
        format!(
            "{} is UTF-16, which Bun may misread. Save it as UTF-8.",
            project::relative(db, file)
        )
    })
}

fn at_or_above<'db>(db: &'db dyn Db, folder: &'db Path) -> impl Iterator<Item = File> + 'db {
    project::upwards(db, folder).flat_map(move |folder| with_bases(db, folder).iter().copied())
}

/// The configs in `folder`, then all that they extend, or refer to by a file's name.
#[salsa::tracked]
pub fn with_bases(db: &dyn Db, folder: File) -> Vec<File> {
    let own = ["tsconfig.json", "jsconfig.json"].map(|name| folder.path(db).join(name));
    let mut files: Vec<File> = own.iter().map(|path| File::behind(db, path)).collect();
    let mut next = 0;
    while let Some(&file) = files.get(next) {
        next += 1;
        let Some(Ok(config)) = file.text(db).map(config_file::parse_jsonc) else { continue };
        let names = config["extends"]
            .as_array()
            .map_or(std::slice::from_ref(&config["extends"]), |all| all);
        let references = config["references"].as_array().into_iter().flatten();
        let references = references.filter_map(|it| it["path"].as_str());
        let references = references.filter(|path| path.ends_with(".json"));
        for name in names.iter().filter_map(Value::as_str).chain(references) {
            let spellings =
                [name.to_owned(), format!("{name}.json"), format!("{name}/tsconfig.json")];
            let mut found = spellings.iter().filter_map(|name| resolve::any(db, file, name));
            let base = found.find(|base| base.name(db).ends_with(".json"));
            files.extend(base.filter(|base| !files.contains(base)));
        }
    }
    files
}
