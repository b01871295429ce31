//! The database as an editor sees it, and what its features share.

use std::ops::Range;
use std::path::{Path, PathBuf};

use agentsmap_code as code;
use agentsmap_db::{File, Mention, Place};
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::Section;

use crate::Database;

#[derive(Clone, Copy)]
pub struct Ide<'db> {
    pub(super) db: &'db Database,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub path: PathBuf,
    /// Bytes of the file's decoded text.
    pub range: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lens {
    pub range: Range<usize>,
    pub title: String,
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Regenerate,
    Reveal(Vec<Location>),
}

/// An item, whether or not it exists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Target<'db> {
    pub app: AppId,
    pub section: Section,
    pub name: &'db str,
}

impl<'db> Target<'db> {
    pub(super) fn of(app: AppId, mention: &'db Mention) -> Self {
        Self { app, section: mention.section, name: &mention.name }
    }

    pub(super) fn is(self, mention: &Mention) -> bool {
        mention.section == self.section && mention.name == self.name
    }
}

impl<'db> Ide<'db> {
    pub fn new(db: &'db Database) -> Self {
        Self { db }
    }

    pub(super) fn file(self, path: &Path) -> File {
        File::at(self.db, path)
    }

    pub(super) fn locate(self, place: &Place) -> Location {
        Location {
            path: place.file.path(self.db).to_path_buf(),
            range: code::range(self.db, place),
        }
    }

    /// A place may be a whole call or function, of which only the opening line stands for it.
    pub(super) fn head_of(self, place: &Place) -> Range<usize> {
        let (range, text) =
            (self.locate(place).range, place.file.text(self.db).unwrap_or_default());
        range.start..text[range.clone()].find(['\r', '\n']).map_or(range.end, |it| range.start + it)
    }

    pub(super) fn definitions(self) -> impl Iterator<Item = (Target<'db>, &'db Place)> {
        apps::all(self.db).iter().flat_map(move |&app| {
            let mentions = apps::whole(self.db, app).notes.definitions.iter();
            mentions.map(move |mention| (Target::of(app, mention), &mention.place))
        })
    }

    pub(super) fn definitions_of(self, target: Target<'db>) -> Vec<Location> {
        self.places(target, &apps::whole(self.db, target.app).notes.definitions)
    }

    pub(super) fn references_to(self, target: Target<'db>) -> Vec<Location> {
        self.places(target, &apps::whole(self.db, target.app).notes.references)
    }

    pub(super) fn places(self, target: Target<'db>, mentions: &[Mention]) -> Vec<Location> {
        mentions.iter().filter(|it| target.is(it)).map(|it| self.locate(&it.place)).collect()
    }
}

/// The name that `offset` touches, which may be empty.
pub(super) fn word_at(
    text: &str,
    offset: usize,
    is_part: impl Fn(char) -> bool + Copy,
) -> Range<usize> {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    before.trim_end_matches(is_part).len()..text.len() - after.trim_start_matches(is_part).len()
}

pub(super) fn is_identifier_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

pub(super) fn is_name_part(letter: char) -> bool {
    is_identifier_part(letter) || letter == '-'
}
