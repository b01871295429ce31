//! From a name to its item, and back.

use std::ops::Range;
use std::path::{Path, PathBuf};

use agentsmap_claims as claims;
use agentsmap_db::Place;
use agentsmap_frameworks::apps;
use agentsmap_manifest::{self as manifest, written};
use agentsmap_protocol::Section;
use rustc_hash::FxHashMap;

use super::view::{Ide, Location, Target, is_name_part, word_at};
use crate::wrapping;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    pub section: Section,
    pub name: String,
    /// Its main fact, and then its wrappers.
    pub detail: String,
    pub location: Location,
    pub is_unlisted: bool,
}

impl<'db> Ide<'db> {
    /// Each app's folder and framework, with its items in the order of the manifest.
    pub fn symbols(self) -> Vec<(PathBuf, &'db str, Vec<Symbol>)> {
        let describe = |&app| {
            let (model, root) = (apps::whole(self.db, app), self.db.root());
            let mut places: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for mention in &model.notes.definitions {
                places
                    .entry((mention.section, mention.name.as_str()))
                    .or_default()
                    .push(&mention.place);
            }
            let items = Section::ALL
                .into_iter()
                .flat_map(|section| model.facts.items_in(section).into_iter().enumerate());
            let symbols = items.filter_map(|(index, item)| {
                let path = item.file.map(|file| file.under(root));
                let mut candidates = places.get(&(item.section, item.name)).into_iter().flatten();
                let own = candidates.find(|place| {
                    path.as_ref().is_none_or(|path| place.file.path(self.db) == path)
                });
                let location = own
                    .map(|place| self.locate(place))
                    .or(path.map(|path| Location { path, range: 0..0 }))?;
                let is_unlisted =
                    self.is_unlisted(Target { app, section: item.section, name: item.name });
                let mut details = wrapping::of_item(&model.facts, item.section, index);
                details.splice(..0, Some(item.detail).filter(|it| !it.is_empty()));
                Some(Symbol {
                    section: item.section,
                    name: item.name.to_owned(),
                    detail: details.join("; "),
                    location,
                    is_unlisted,
                })
            });
            (
                app.root.path(self.db).to_path_buf(),
                model.facts.framework.as_str(),
                symbols.collect(),
            )
        };
        apps::all(self.db).iter().map(describe).collect()
    }

    pub fn definition(self, path: &Path, offset: usize) -> Vec<Location> {
        if let Some((target, _)) = self.target_at(path, offset) {
            return self.definitions_of(target);
        }
        let name = claims::name_at(self.db, self.file(path), offset);
        let places = name.into_iter().flat_map(|name| claims::definitions_of(self.db, name));
        places.map(|(file, range)| self.locate(&Place::bytes(file, range))).collect()
    }

    pub fn references(self, path: &Path, offset: usize, with_definition: bool) -> Vec<Location> {
        let Some((target, _)) = self.target_at(path, offset) else { return Vec::new() };
        let mut found = self.references_to(target);
        if with_definition {
            // An env var that nothing declares is defined by its first read.
            let definitions =
                self.definitions_of(target).into_iter().filter(|it| !found.contains(it));
            found = definitions.chain(found.iter().cloned()).collect();
        }
        found
    }

    /// The first cell of each row in a manifest, and the source that it stands for.
    pub fn links(self, path: &Path) -> Vec<(Range<usize>, Location)> {
        let text = self.db.text(path).unwrap_or_default();
        let mut places = FxHashMap::default();
        for (target, place) in self.definitions() {
            places.entry((target.app, target.section, target.name)).or_insert(place);
        }
        let link = |(target, row): (Target<'db>, &Range<usize>)| {
            let cells = text.get(row.clone())?;
            let start = cells.find('`')?;
            let end = cells[start..].find("` ").map_or(cells.len(), |length| start + length + 1);
            let place = places.get(&(target.app, target.section, target.name))?;
            Some((row.start + start..row.start + end, self.locate(place)))
        };
        let mut links: Vec<_> = self.rows_in(path).filter_map(link).collect();
        links.sort_by_key(|link| link.0.start);
        links
    }

    /// The item that is named at `offset`, and the bytes that name it.
    pub(super) fn target_at(
        self,
        path: &Path,
        offset: usize,
    ) -> Option<(Target<'db>, Range<usize>)> {
        let file = self.file(path);
        let references = apps::all(self.db).iter().flat_map(|&app| {
            let mentions = apps::whole(self.db, app).notes.references.iter();
            mentions.map(move |mention| (Target::of(app, mention), &mention.place))
        });
        let here = references.chain(self.definitions()).filter(|(_, place)| place.file == file);
        let spans = here.map(|(target, place)| (target, self.locate(place).range));
        let rows = self.rows_in(path).map(|(target, row)| (target, row.clone()));
        let touched =
            spans.chain(rows).filter(|(_, range)| (range.start..=range.end).contains(&offset));
        touched.min_by_key(|(_, range)| range.len()).or_else(|| {
            // An item's own file may name it anywhere, and any file an env var.
            let text = file.text(self.db)?;
            let word = word_at(text, offset, is_name_part);
            let (target, _) = self.definitions().find(|(target, place)| {
                target.name == &text[word.clone()]
                    && (place.file == file || target.section == Section::Env)
            })?;
            Some((target, word))
        })
    }

    fn rows_in(self, path: &Path) -> impl Iterator<Item = (Target<'db>, &'db Range<usize>)> {
        let file = self.file(path);
        let output =
            manifest::shown_plan(self.db).outputs.iter().find(|output| output.path == path);
        output.into_iter().flat_map(move |output| {
            let rows = written::rows(self.db, file, output.markers).iter();
            rows.filter_map(|((section, name), row)| {
                Some((Target { app: output.app?, section: *section, name }, &row.range))
            })
        })
    }
}
