//! What the commands ask about the project's binding rules.

use std::path::{Path, PathBuf};

use agentsmap_claims::rules::{self, Binding};
use agentsmap_db::positions::position;
use agentsmap_db::{File, project};
use agentsmap_protocol::{BindingRule, Code, RelativePath};
use agentsmap_rules::{Globs, Key};

use crate::Database;
use crate::broken_rules::{Breach, breaches, subject};
use crate::documents::Db;

impl Database {
    /// Each rule, with how often the code breaks it.
    pub fn rules(&self) -> Vec<BindingRule> {
        rules::all(self).iter().map(|it| describe(self, it)).collect()
    }

    /// The sentences of the rules about a file at `path`, which need not exist.
    pub fn rules_at(&self, path: &Path) -> Vec<String> {
        let bears_on_it = |it: &&Binding| {
            let own = RelativePath::between(&it.folder, path);
            let is_locked = || Globs::new(it.rule.values(Key::NoEdit)).matches(own.as_str());
            it.coverage()(path) && (it.rule.values(Key::NoUse).next().is_some() || is_locked())
        };
        rules::all(self).iter().filter(bears_on_it).map(|it| it.rule.sentence.clone()).collect()
    }

    /// The file and the subject of each use here that a rule of `today` forbids. So the code of an
    /// earlier commit is judged by a rule that came later.
    pub fn breaches_of_rules_in(&self, today: &Self) -> Vec<(PathBuf, String)> {
        let own = rules::all(self);
        let is_new = |it: &&Binding| !own.iter().any(|old| forbids_the_same(old, it));
        let found = rules::all(today).iter().filter(is_new).flat_map(|it| breaches(self, it));
        let key = |it: Breach| {
            (
                it.file.path(self).to_path_buf(),
                format!("{} {}", Code::BrokenRule, subject(self, &it)),
            )
        };
        found.map(key).collect()
    }
}

fn forbids_the_same(one: &Binding, other: &Binding) -> bool {
    let entries = |it: &Binding| {
        it.rule.entries.iter().map(|it| (it.key, it.value.clone())).collect::<Vec<_>>()
    };
    (&one.folder, &one.scope, entries(one)) == (&other.folder, &other.scope, entries(other))
}

fn describe(db: &dyn Db, binding: &Binding) -> BindingRule {
    let (rule, document) = (&binding.rule, File::at(db, &binding.document));
    let values = |key: Key| rule.values(key).map(str::to_owned).collect::<Vec<_>>();
    let found = rule.values(Key::NoUse).next().map(|_| breaches(db, binding));
    BindingRule {
        file: project::relative(db, document).clone(),
        line: position(db, document, rule.sentence_start).0,
        sentence: rule.sentence.clone(),
        no_run: values(Key::NoRun),
        no_edit: values(Key::NoEdit),
        no_use: values(Key::NoUse),
        r#in: values(Key::In),
        except: values(Key::Except),
        count: found.as_ref().map(Vec::len),
        files: found.map(|it| it.chunk_by(|a, b| a.file == b.file).count()),
    }
}
