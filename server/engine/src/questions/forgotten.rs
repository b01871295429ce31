//! What a change left undone: a companion, a generator's source, or a variable's declaration.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use agentsmap_analysis::history::Head;
use agentsmap_analysis::{Kind, Located};
use agentsmap_protocol::{Code, RelativePath, normalize};
use serde::{Deserialize, Serialize};

use crate::engine::Snapshot;
use crate::history::{Before, is_new_of_its_kind};
use crate::interface::Question;

/// A change on top of `HEAD`. All paths are absolute.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Forgotten {
    /// The files that it created. Past commits are read only if there is one.
    pub added: Vec<PathBuf>,
    /// Every file that it created, modified or deleted.
    pub changed: Vec<PathBuf>,
    /// Those that are known not to have been written by a generator.
    pub edited_by_hand: Vec<PathBuf>,
}

impl Question for Forgotten {
    /// Findings with the codes `missing-companion`, `edited-generated` and `undeclared-env`.
    type Answer = Vec<Located>;

    fn answer(&self, db: &Snapshot) -> Vec<Located> {
        self.since(db, db.host().head(db.top()).as_ref())
    }
}

impl Forgotten {
    /// `start` is the commit that the change started from. Without one, nothing is known to be new.
    pub(super) fn since(&self, db: &Snapshot, start: Option<&Head>) -> Vec<Located> {
        let _span = tracing::info_span!("forgotten").entered();
        let before = LazyCell::new(|| Before::open(db.top(), start?));
        let may_have_had = |path: &Path, word: &str| {
            before.as_ref().is_none_or(|before| before.may_have_had(path, word))
        };
        let mut findings = start.and_then(|it| self.missing_companions(db, it)).unwrap_or_default();
        let edited: BTreeSet<&PathBuf> = self.edited_by_hand.iter().collect();
        findings.extend(edited.into_iter().filter_map(|path| edited_generated(db, path)));
        findings.extend(db.new_undeclared_env(&self.changed, &may_have_had));
        findings
    }

    fn missing_companions(&self, db: &Snapshot, start: &Head) -> Option<Vec<Located>> {
        let name = |path: &PathBuf| RelativePath::between(db.top(), path).to_string();
        let is_gone = |path: &&PathBuf| db.host().kind(path) == Kind::Missing;
        let deleted: Vec<String> = self.changed.iter().filter(is_gone).map(name).collect();
        let is_new =
            |it: &&PathBuf| db.is_shared_file(it) && is_new_of_its_kind(&name(it), &deleted);
        let added: BTreeSet<&PathBuf> = self.added.iter().filter(is_new).collect();
        let habits = (!added.is_empty()).then(|| db.habits(start))??;
        // Several new files may need one companion, which is then named once.
        let mut settled: BTreeSet<PathBuf> =
            self.changed.iter().chain(&self.added).cloned().collect();
        let mut findings = Vec::new();
        for path in added {
            for companion in db.companions_by(&habits, path) {
                let file = normalize(&companion.file.under(db.root()));
                if !settled.insert(file.clone()) {
                    continue;
                }
                let advice = match db.generated(&file) {
                    Some(_) => "Generate it again, if this file belongs in it.",
                    None => "Change it too, if this file needs that.",
                };
                let message = format!("{} {advice}", companion.sentence());
                let subject = companion.file.as_str();
                findings.extend(db.finding_on(path, Code::MissingCompanion, subject, message));
            }
        }
        Some(findings)
    }
}

fn edited_generated(db: &Snapshot, path: &Path) -> Option<Located> {
    let message = format!(
        "{} An edit by hand may be lost: change its source, and generate it again.",
        db.generated(path)?.sentence()
    );
    db.finding_on(path, Code::EditedGenerated, "", message)
}
