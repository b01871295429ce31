//! From a finding's remedies to edits.

use std::ops::Range;

use agentsmap_claims as prose;
use agentsmap_db::{Content, File, Place, Remedy, settings};
use agentsmap_protocol::{Section, Settings};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;

use super::view::{Ide, Location};
use crate::Located;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fix {
    Regenerate,
    Edit(Edit),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub title: String,
    pub location: Location,
    pub text: String,
    pub creates_file: bool,
}

impl Ide<'_> {
    /// The likeliest first.
    pub fn fixes(self, finding: &Located) -> Vec<Fix> {
        let fix = |remedy: &Remedy| {
            let edit = match remedy {
                Remedy::Regenerate => return Some(Fix::Regenerate),
                Remedy::Replace { old, new, .. } => self.replace(finding, old, new),
                Remedy::Insert { title, into, entry } => self.insert(title, into, entry),
                Remedy::Append { title, file, line } => self.append(title, *file, line),
                Remedy::Open { .. } => None,
                Remedy::MoveSection { root, section } => self.move_section(*root, *section),
            };
            edit.map(Fix::Edit)
        };
        finding.remedies.iter().filter_map(fix).collect()
    }

    /// The edit that needs no judgement, if there is one.
    pub fn certain_fix(self, finding: &Located) -> Option<Edit> {
        self.replace(finding, &finding.covered, finding.correction.as_ref()?)
    }

    /// For prose that is right as it stands.
    pub fn silencer(self, finding: &Located) -> Option<Edit> {
        if !finding.diagnostic.code.is_claim() {
            return None;
        }
        let file = self.file(&finding.path);
        let (offset, comment) = prose::silencer(self.db, file, finding.range.start)?;
        self.edit("Ignore this line", file, offset..offset, comment)
    }

    fn replace(self, finding: &Located, old: &str, new: &str) -> Option<Edit> {
        let (file, range) = (self.file(&finding.path), &finding.range);
        let written = file.text(self.db)?.get(range.clone())?;
        let quotes = usize::from(written.starts_with(['"', '\'', '`']));
        // A name may come from a constant, or need escapes.
        if written.get(quotes..written.len() - quotes)? != old
            || new.contains(['"', '\'', '`', '\\'])
        {
            return None;
        }
        self.edit(
            &format!("Change to `{new}`"),
            file,
            range.start + quotes..range.end - quotes,
            new.to_owned(),
        )
    }

    /// First in the literal, where it can take no other entry's comment or comma.
    fn insert(self, title: &str, into: &Place, entry: &str) -> Option<Edit> {
        let (range, text) = (self.locate(into).range, into.file.text(self.db)?);
        let literal = &text[range.clone()];
        let inside = literal.strip_prefix(['[', '{'])?;
        let gap = &inside[..inside.len() - inside.trim_start().len()];
        let added = match (inside.trim().len(), gap) {
            (1, "") if literal.starts_with('{') => format!(" {entry} "),
            (1, _) => entry.to_owned(),
            (_, "") => format!("{entry}, "),
            _ => format!("{gap}{entry},"),
        };
        self.edit(title, into.file, range.start + 1..range.start + 1, added)
    }

    fn append(self, title: &str, file: File, line: &str) -> Option<Edit> {
        let text = file.text(self.db).unwrap_or_default();
        let ending = agentsmap_text::line_ending(text.as_bytes());
        let gap = if text.is_empty() || text.ends_with(['\n', '\r']) { "" } else { ending };
        self.edit(title, file, text.len()..text.len(), format!("{gap}{line}{ending}"))
    }

    fn move_section(self, root: File, section: Section) -> Option<Edit> {
        let file = settings::file(self.db, root)
            .unwrap_or_else(|| root.child(self.db, Settings::FILE_NAME));
        let text = file.text(self.db).unwrap_or_default();
        let tree = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
        let sections = tree.object_value_or_create()?.object_value_or_create("sections")?;
        match sections.get(section.key()) {
            Some(placement) => placement.set_value("file".into()),
            None => drop(sections.append(section.key(), "file".into())),
        }
        let title = format!("Move the {} section to its own file", section.heading());
        self.edit(&title, file, 0..text.len(), tree.to_string())
    }

    fn edit(self, title: &str, file: File, range: Range<usize>, text: String) -> Option<Edit> {
        let creates_file = *file.content(self.db) == Content::Missing;
        let location = Location { path: file.path(self.db).to_path_buf(), range };
        (creates_file || file.text(self.db).is_some()).then(|| Edit {
            title: title.to_owned(),
            location,
            text,
            creates_file,
        })
    }
}
