//! What every framework must say. The rest is in its [`Parts`].

use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::File;
use agentsmap_protocol::evaluation::Task;
use agentsmap_protocol::{App, Section};

use crate::{Db, Layout, Model, Parts, Prose, Reach, Served};

/// In each method, `root` is the app's folder.
pub trait Framework: Sync {
    /// The framework's name, as people write it.
    fn title(&self) -> &'static str;

    /// The packages that make up the framework.
    fn packages(&self) -> &'static [&'static str];

    fn parts(&self) -> Parts<'_>;

    fn detect(&self, db: &dyn Db, root: File) -> bool;

    fn reach(&self, db: &dyn Db, root: File) -> Reach;

    /// What the framework alone says of the app. It leaves the env vars to [`Self::env`].
    /// [`crate::apps::model`] adds those, and what the libraries say.
    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model;

    /// The handlers of the app's routes or actions. Its conventions are drawn from these.
    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>>;

    /// The env vars that the framework declares, and the reads of the kinds that it knows.
    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog;

    /// The framework's own sections, to which [`crate::apps::layout`] adds those of the libraries.
    /// `facts` are the whole app's, and `env_schema` is where a library declares env vars.
    fn layout(&self, db: &dyn Db, root: File, facts: &App, env_schema: Option<File>) -> Layout;
}

/// The questions that several callers ask, with their answers for a framework that lacks the part.
impl dyn Framework + '_ {
    pub fn is_traced(&self) -> bool {
        self.parts().traced.is_some()
    }

    pub fn is_server(&self) -> bool {
        self.parts().traced.is_some_and(|it| it.is_server())
    }

    pub fn may_serve_more(&self, db: &dyn Db, root: File) -> bool {
        self.parts().traced.is_some_and(|it| it.may_serve_more(db, root))
    }

    pub fn reroutes(&self, db: &dyn Db, root: File) -> Vec<Prose> {
        self.parts().file_router.map(|it| it.reroutes(db, root)).unwrap_or_default()
    }

    pub fn modules(&self, db: &dyn Db, root: File) -> Vec<(File, Task)> {
        self.parts().modules.map(|it| it.modules(db, root)).unwrap_or_default()
    }
}
