//! How a file at one place is written, as the command line, MCP and an editor all say it.

use std::path::Path;

use agentsmap_analysis::Convention;
use agentsmap_engine::{Companion, Snapshot};
use agentsmap_protocol::{RelativePath, Section};
use agentsmap_text::cell::code;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// With its last line ending, the text is under 1,000 bytes.
const MAX_BYTES: usize = 990;
const NOTHING: &str = "Nothing is known of how a file at this path is written: no convention, \
    companion or mark of a generator was found.";
const MORE: &str = "More is known than fits here.";

#[derive(Serialize, Deserialize)]
pub struct Guidance {
    path: RelativePath,
    /// The evidence that a program writes the file, as a sentence.
    generated: Option<String>,
    /// The sentences of the binding rules.
    rules: Vec<String>,
    conventions: Vec<Convention>,
    companions: Vec<Companion>,
}

impl Guidance {
    /// `path` is absolute and real, and need not exist.
    pub fn at(db: &Snapshot, path: &Path) -> Result<Self> {
        ensure!(
            path.starts_with(db.top()),
            "{} is outside the project in {}. Give a path inside it",
            path.display(),
            db.root().display()
        );
        Ok(Self {
            path: RelativePath::between(db.root(), path),
            generated: db.generated(path).map(|it| it.sentence()),
            rules: db.rules_at(path),
            conventions: db.conventions_at(path),
            companions: db.companions(path),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.generated.is_none()
            && self.rules.is_empty()
            && self.conventions.is_empty()
            && self.companions.is_empty()
    }

    /// A list in Markdown, the weightiest first. An entry that does not fit is left out whole.
    pub fn text(&self) -> String {
        if self.is_empty() {
            return NOTHING.to_owned();
        }
        let entries = (self.generated.iter().cloned())
            .chain(self.rules.iter().map(|it| format!("Binding rule: {it}")))
            .chain(self.conventions.iter().map(sentences))
            .chain(self.companions.iter().map(Companion::sentence));
        let mut lines: Vec<String> =
            entries.map(|it| format!("- {}", it.replace(char::is_control, " "))).collect();
        if lines.join("\n").len() > MAX_BYTES {
            let mut room = MAX_BYTES - MORE.len() - "- ".len();
            lines.retain(|it| room.checked_sub(it.len() + 1).map(|left| room = left).is_some());
            lines.push(format!("- {MORE}"));
        }
        lines.join("\n")
    }
}

fn sentences(Convention { section, scope, summary, guards, copy }: &Convention) -> String {
    let subject = if *section == Section::Routes { "handlers" } else { section.key() };
    let mut text = format!("Most {subject} in {} {summary}.", code(scope.as_str()));
    for alike in guards.chunk_by(|a, b| a.defined_in == b.defined_in) {
        let Some(home) = &alike[0].defined_in else { continue };
        let names: Vec<String> = alike.iter().map(|it| code(&it.name)).collect();
        text += &format!(" Find {} in {}.", names.join(", "), code(home));
    }
    text.extend(copy.iter().map(|it| format!(" Copy {}.", code(it.as_str()))));
    text
}
