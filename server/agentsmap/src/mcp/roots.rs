//! The project's folder, for a host that starts its servers somewhere else.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rmcp::{Peer, RoleServer};
use url::Url;

const PATIENCE: Duration = Duration::from_secs(2);

/// The client's first root with a package, or else its first. `None` if `working` lies in one of them.
#[expect(deprecated, reason = "editors have no other way to name their folders")]
pub async fn chosen(client: &Peer<RoleServer>, working: &Path) -> Option<PathBuf> {
    client.peer_info()?.capabilities.roots.as_ref()?;
    let roots = tokio::time::timeout(PATIENCE, client.list_roots()).await.ok()?.ok()?.roots;
    let folders: Vec<PathBuf> =
        roots.iter().filter_map(|it| Url::parse(&it.uri).ok()?.to_file_path().ok()).collect();
    let first = folders.iter().find(|it| it.join("package.json").exists()).or(folders.first());
    first.filter(|_| !folders.iter().any(|it| working.starts_with(it))).cloned()
}
