//! Concludes what a project is from its files alone.

use agentsmap_protocol::ProjectContext;

use super::readme::Readme;
use super::sources::Sources;

/// Among the security keywords, for a project that listens.
pub const NETWORK: &str = "network";

pub fn detect(sources: &Sources) -> ProjectContext {
    let readme = sources.readme.as_ref().map(Readme::parse).unwrap_or_default();
    let folder = sources.root.file_name().unwrap_or_default().to_string_lossy();
    ProjectContext {
        description: readme.description().unwrap_or_default(),
        name: readme.title.unwrap_or_else(|| folder.into_owned()),
        ..ProjectContext::default()
    }
}

/// The one that the project names, or whose lock file it has.
pub fn package_manager(sources: &Sources) -> Option<&'static str> {
    let locks = [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("package-lock.json", "npm")];
    locks.into_iter().find(|(lock, _)| sources.has(lock)).map(|(_, name)| name)
}
