//! A mark as some handlers write it: its usual name, its home and its options.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use agentsmap_code::definition::Home;
use agentsmap_code::usage::Use;
use agentsmap_db::{File, project};

use super::facts::Habit;
use super::members::{Mark, Member};
use crate::Db;

/// A wrapper with more options than this is better learnt from the file to copy.
const MAX_OPTIONS: usize = 3;

/// Its home is given from `root`.
pub(super) fn habit(db: &dyn Db, root: File, mark: Mark<'_>, members: &[&Member<'_>]) -> Habit {
    let uses: Vec<&Use> = members.iter().filter_map(|member| member.use_of(mark)).collect();
    let keys = tally(uses.iter().flat_map(|it| &it.options).map(|(key, _)| key));
    // A rare option would come and go with ordinary commits. A call's arguments are its data.
    let usual = keys
        .into_iter()
        .filter(|(_, count)| mark.form.wraps() && *count >= 2 && count * 5 >= uses.len());
    let options: Vec<String> = usual.map(|(key, _)| key.clone()).collect();
    let first = uses.first().map_or(mark.definition, |it| &it.definition);
    let is_spread = uses.iter().any(|it| it.definition.home != first.home);
    Habit {
        name: usual_name(&uses),
        form: mark.form,
        has_kin: uses.iter().any(|it| it.definition != *first),
        home: match &first.home {
            Home::File(file) => {
                let folder = project::parent(db, *file).filter(|_| is_spread);
                project::in_app(db, root, folder.unwrap_or(*file).path(db))
            }
            Home::Package(name) => name.clone(),
        },
        options: if options.len() > MAX_OPTIONS { Vec::new() } else { options },
    }
}

/// What most of the handlers call it.
pub(super) fn usual_name(uses: &[&Use]) -> String {
    let names = tally(uses.iter().map(|it| &it.name)).into_iter();
    names.min_by_key(|(_, count)| Reverse(*count)).map(|(name, _)| name.clone()).unwrap_or_default()
}

pub(super) fn tally<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts
}
