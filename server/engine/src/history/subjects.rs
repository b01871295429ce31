//! Looks for a path or a definition in the tree of one commit.

use agentsmap_analysis::history::{Subject, Vocabulary};
use gix::ObjectId;
use rustc_hash::FxHashSet;

use super::definitions::Definitions;
use super::objects::{Item, Objects};

/// What these hold is not the project's own, even where it is committed.
pub(super) const INSTALLED: [&str; 2] = ["node_modules", "vendor"];

pub(super) struct Finder<'a> {
    pub objects: &'a mut Objects,
    pub definitions: &'a mut Definitions,
    pub subject: &'a Subject,
    /// The trees that are known not to hold the subject. Most are shared between commits.
    pub searched: FxHashSet<ObjectId>,
}

impl Finder<'_> {
    /// The subject's path in `tree`, or that of a file which defines it.
    pub fn find(&mut self, tree: ObjectId) -> Option<String> {
        match self.subject {
            Subject::Path { exact, ending } => {
                let at_exact = exact.iter().find_map(|path| self.path_in(tree, path));
                at_exact.or_else(|| {
                    let ending = ending.as_ref()?;
                    self.search(tree, &|finder, folder| finder.path_in(folder, ending))
                })
            }
            Subject::Dependencies => None,
            Subject::Defined(vocabulary, name) => self.search(tree, &|finder, folder| {
                let items = finder.objects.items(folder);
                let file = items.iter().find(|file| {
                    finder.definitions.has(finder.objects, file, *vocabulary, name) == Some(true)
                })?;
                Some(file.name.to_string())
            }),
            Subject::Member { module, name } => self.search(tree, &|finder, folder| {
                let items = finder.objects.items(folder);
                let mut modules =
                    items.iter().filter(|it| it.name.split('.').next() == Some(module));
                modules.find_map(|item| finder.member_in(item, name))
            }),
        }
    }

    /// The path, from its folder, of the file of `module` that defines `name`.
    fn member_in(&mut self, module: &Item, name: &str) -> Option<String> {
        let inside = module.is_folder().then(|| self.objects.items(module.id));
        let mut has_it = |file: &Item| {
            self.definitions.has(self.objects, file, Vocabulary::Code, name) == Some(true)
        };
        match inside {
            Some(files) => {
                Some(format!("{}/{}", module.name, files.iter().find(|it| has_it(it))?.name))
            }
            None => has_it(module).then(|| module.name.to_string()),
        }
    }

    /// Tries `look` in each folder from `tree` down.
    fn search(
        &mut self,
        tree: ObjectId,
        look: &dyn Fn(&mut Self, ObjectId) -> Option<String>,
    ) -> Option<String> {
        let mut folders = vec![(String::new(), tree)];
        let mut searched = Vec::new();
        while let Some((prefix, folder)) = folders.pop() {
            if self.searched.contains(&folder) {
                continue;
            }
            if let Some(path) = look(self, folder) {
                return Some(prefix + &path);
            }
            searched.push(folder);
            let items = self.objects.items(folder);
            let below = items.iter().filter(|it| it.is_folder() && !INSTALLED.contains(&&*it.name));
            folders.extend(below.rev().map(|it| (format!("{prefix}{}/", it.name), it.id)));
        }
        self.searched.extend(searched);
        None
    }

    /// An import leaves out a file's extension, so `a/b` also finds `a/b.ts`.
    fn path_in(&mut self, tree: ObjectId, path: &str) -> Option<String> {
        let name = path.rsplit('/').next()?;
        let prefix = &path[..path.len() - name.len()];
        let folder = self.objects.item(tree, prefix).filter(Item::is_folder)?;
        let items = self.objects.items(folder.id);
        let is_imported = |it: &&Item| {
            !prefix.is_empty() && it.name.rsplit_once('.').is_some_and(|(stem, _)| stem == name)
        };
        let item = items.iter().find(|it| *it.name == *name).or(items.iter().find(is_imported))?;
        Some(format!("{prefix}{}", item.name))
    }
}
