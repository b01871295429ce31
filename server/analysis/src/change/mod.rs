//! Findings about a change rather than about a state of the project. The engine says what changed.

mod env;
pub(crate) mod generated;

use std::path::{Path, PathBuf};

use agentsmap_db::{File, Finding, Kind, Place, ignored, project, tree};
use agentsmap_protocol::{Code, RelativePath, Severity};

use crate::report::{locate, settings_for};
use crate::{Database, Located};

pub use generated::Generated;

impl Database {
    /// Why the file counts as generated. `.gitattributes` may also mark one that does not exist yet.
    pub fn generated(&self, path: &Path) -> Option<Generated> {
        generated::evidence(self, File::at(self, path))
    }

    /// The `undeclared-env` findings for variables that the `changed` files brought into the project.
    /// `may_have_had` says whether such a file may have had a word before the change.
    pub fn new_undeclared_env(
        &self,
        changed: &[PathBuf],
        may_have_had: &dyn Fn(&Path, &str) -> bool,
    ) -> Vec<Located> {
        env::findings(self, changed, may_have_had)
    }

    /// A finding about a whole file. `None` if its rule is off.
    pub fn finding_on(
        &self,
        path: &Path,
        code: Code,
        subject: &str,
        message: String,
    ) -> Option<Located> {
        let finding = Finding::new(code, Place::start(File::at(self, path)), message);
        locate(self, &finding.about(subject), false)
    }

    /// Makes a warning of a convention that a change broke, unless `rules` gives it a level.
    pub fn weigh_as_new(&self, finding: &mut Located) {
        let code = finding.diagnostic.code;
        let rules = || &settings_for(self, File::at(self, &finding.path)).rules;
        if code == Code::BreaksConvention && !rules().contains_key(&code) {
            finding.diagnostic.severity = Severity::Warning;
        }
    }

    /// Long work outside a query calls this, so that an edit does not wait for its end.
    pub fn stop_if_cancelled(&self) {
        salsa::Database::unwind_if_revision_cancelled(self);
    }

    /// Whether it is a file that other clones have too, or will have once it is committed.
    pub fn is_shared_file(&self, path: &Path) -> bool {
        ignored::is_shared_file(self, File::at(self, path))
    }

    /// The repository's files that git does not ignore, but for those whose path from its top `is_known`.
    pub fn files_other_than(&self, is_known: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let top = project::top(self);
        let files = tree::tree(self, File::at(self, top)).folders.iter().flat_map(|folder| {
            let files = folder.entries(self).iter().filter(|it| it.kind == Kind::File);
            files.map(|it| folder.path(self).join(&it.name))
        });
        let is_other = |path: &PathBuf| !is_known(RelativePath::between(top, path).as_str());
        files.filter(|it| is_other(it) && self.is_shared_file(it)).collect()
    }
}
