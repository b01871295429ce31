//! What the checks need to know of a project's apps. They know no framework.

use agentsmap_db::File;
use agentsmap_protocol::Route;
use agentsmap_text::Markers;

#[salsa::db]
pub trait Db: agentsmap_db::Db {
    /// The markers of each kind of generated block.
    fn markers(&self) -> Vec<Markers>;

    fn app_roots(&self) -> Vec<File>;

    fn is_in_app(&self, file: File) -> bool;

    /// Whether `folder` is the root of an app whose routers are followed through its code.
    fn is_traced(&self, folder: File) -> bool;

    /// The routes of all apps.
    fn routes(&self) -> Vec<&Route>;

    /// The routes that serve `path`.
    fn routes_for(&self, path: &str) -> Vec<&Route>;

    /// Whether an app may serve `path` in a way that its routes do not show.
    fn may_serve_unseen(&self, path: &str) -> bool;
}
