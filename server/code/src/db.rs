//! What this layer needs from those above it.

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_db::File;
use agentsmap_syntax::{Detail, Dialect, Parsed};
use agentsmap_text::Text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AutoImport {
    pub specifier: String,
    /// The name of the export.
    pub name: String,
}

#[salsa::db]
pub trait Db: agentsmap_db::Db {
    /// The result depends on the arguments alone, so it may come from a cache.
    fn parse(&self, text: &Text, dialect: Dialect, detail: Detail) -> Arc<Parsed>;

    /// What an import such as `$lib/x` stands for in `folder`, by the rules of its app's framework.
    /// This is the one recursion between layers: the framework reads its config with this crate.
    fn alias(&self, folder: File, specifier: &str) -> Option<PathBuf>;

    /// The import that the framework of the app around `folder` adds for a name that a file there
    /// neither declares nor imports.
    fn auto_import(&self, folder: File, name: &str) -> Option<&AutoImport>;

    /// Whether a function only gives back its first argument, as a `defineConfig` does. `name_in`
    /// gives the function's name if it comes from that package.
    fn returns_its_argument<'a>(&self, name_in: &dyn Fn(&str) -> Option<&'a str>) -> bool;
}
