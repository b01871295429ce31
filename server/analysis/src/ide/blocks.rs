//! Which apps have a block already.

use std::path::PathBuf;

use agentsmap_db::{File, settings};
use agentsmap_frameworks::{all_markers, apps};
use agentsmap_protocol::normalize;
use agentsmap_text::block;

use super::view::Ide;

/// A file that has a block.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ExistingBlock {
    pub path: PathBuf,
    /// The folder of its app, or of its monorepo.
    pub home: PathBuf,
}

impl Ide<'_> {
    /// It does not rest on the plan, which may lack an app until its modules have run.
    pub fn existing_blocks(self) -> Vec<ExistingBlock> {
        let db = self.db;
        let apps = apps::all(db).iter();
        let apps = apps.map(|app| (app.root, apps::layout(db, *app).targets.as_ref()));
        let mut found = Vec::new();
        for (home, configured) in apps.chain([(self.file(db.root()), None)]) {
            let named = settings::settings(db, home).targets.iter().chain(configured).flatten();
            let names = named.map(String::as_str).chain(["AGENTS.md", "CLAUDE.md"]);
            let files = names.map(|name| File::behind(db, &normalize(&home.path(db).join(name))));
            found.extend(files.filter(|file| file.text(db).is_some_and(has_block)).map(|file| {
                ExistingBlock { path: file.path(db).into(), home: home.path(db).into() }
            }));
        }
        found
    }
}

/// One with damaged markers counts.
pub fn has_block(text: &str) -> bool {
    all_markers().any(|it| block::find(text.as_bytes(), it) != Ok(None))
}
