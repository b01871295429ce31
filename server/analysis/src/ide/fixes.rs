//! From a finding's remedies to edits.

use std::ops::Range;

use agentsmap_claims as prose;
use agentsmap_code::line_comment;
use agentsmap_db::{Content, File, Place, Remedy, settings};
use agentsmap_protocol::{Code, Section, Settings};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;

use super::guarding::Guarded;
use super::view::{Ide, Location};
use crate::Located;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fix {
    Regenerate,
    Edit(Edit),
    /// It shows another place, and changes nothing.
    Open {
        title: String,
        location: Location,
    },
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
                Remedy::Open { title, place } => {
                    return Some(Fix::Open { title: title.clone(), location: self.locate(place) });
                }
                Remedy::MoveSection { root, section } => self.move_section(*root, *section),
            };
            edit.map(Fix::Edit)
        };
        let guard = self.add_guard(finding).map(Fix::Edit);
        guard.into_iter().chain(finding.remedies.iter().filter_map(fix)).collect()
    }

    /// The edit that needs no judgement, if there is one.
    pub fn certain_fix(self, finding: &Located) -> Option<Edit> {
        self.replace(finding, &finding.covered, finding.correction.as_ref()?)
    }

    /// For prose, or a handler, that is right as it stands.
    pub fn silencer(self, finding: &Located) -> Option<Edit> {
        let file = self.file(&finding.path);
        if finding.diagnostic.code == Code::BreaksConvention {
            return self.mark_as_intended(file, finding.range.start);
        } else if !finding.diagnostic.code.is_claim() {
            return None;
        }
        let (offset, comment) = prose::silencer(self.db, file, finding.range.start)?;
        self.edit("Ignore this line", file, offset..offset, comment)
    }

    fn add_guard(self, finding: &Located) -> Option<Edit> {
        let is_breach = finding.diagnostic.code == Code::BreaksConvention;
        let file = self.file(&finding.path);
        let Guarded { wrapper, range, text } =
            is_breach.then(|| self.guarded(file, &finding.range))??;
        // The finding may be about another guard than the folder's.
        let is_meant = finding.diagnostic.message.contains(&format!("`{wrapper}`"));
        self.edit(&format!("Wrap it in `{wrapper}`"), file, range, text).filter(|_| is_meant)
    }

    /// The comment goes above any other line comments, which may have to touch the code.
    fn mark_as_intended(self, file: File, offset: usize) -> Option<Edit> {
        let (text, mark) = (file.text(self.db)?, line_comment(file.name(self.db))?);
        let mut above: Vec<Range<usize>> = agentsmap_text::lines(text.as_bytes())
            .map(|line| line.text)
            .take_while(|line| line.start <= offset)
            .collect();
        let mut top = above.pop()?;
        let own = &text[top.clone()];
        let indent = &own[..own.len() - own.trim_start().len()];
        while let Some(line) = above.pop_if(|it| text[it.clone()].trim_start().starts_with(mark)) {
            top = line;
        }
        let ending = agentsmap_text::line_ending(text.as_bytes());
        let comment = format!("{indent}{mark} {}{ending}", Code::SILENCER);
        self.edit("Mark as intended", file, top.start..top.start, comment)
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
