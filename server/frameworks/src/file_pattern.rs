//! Where most of an app's islands are, as a path with `<name>` in it.

use agentsmap_db::{File, project};
use agentsmap_protocol::Island;

use crate::prose::Phrase;
use crate::{Db, Prose};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FilePattern {
    path: String,
    /// `MyName` is in `my-name`.
    is_kebab: bool,
}

impl FilePattern {
    /// The pattern that more than half of the islands follow.
    pub fn of(db: &dyn Db, root: File, islands: &[Island]) -> Option<Self> {
        let pattern = |island: &Island| {
            let path = project::in_app(db, root, &island.file.under(project::root(db)));
            let (folder, name) = path.rsplit_once('/')?;
            let (stem, extension) = name.split_once('.')?;
            (stem == island.name || stem == kebab(&island.name)).then(|| Self {
                path: format!("{folder}/<name>.{extension}"),
                is_kebab: stem != island.name,
            })
        };
        let mut patterns: Vec<Self> = islands.iter().filter_map(pattern).collect();
        patterns.sort();
        let mut alike = patterns.chunk_by(|a, b| a == b);
        alike.find(|same| same.len() * 2 > islands.len()).map(|same| same[0].clone())
    }

    pub fn file_for(&self, name: &str) -> String {
        self.path.replace("<name>", &if self.is_kebab { kebab(name) } else { name.to_owned() })
    }
}

impl Phrase for FilePattern {
    fn add_to(&self, prose: &mut Prose) {
        Prose::name(&self.path).add_to(prose);
        self.is_kebab.then_some(" (in kebab-case)").add_to(prose);
    }
}

fn kebab(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push('-');
        }
        words.extend(letter.to_lowercase());
    }
    words
}
