//! Findings for people, with an excerpt of the source.

use agentsmap_analysis::{Content, Extent, FileSystem, Located};
use agentsmap_engine::terminal;
use agentsmap_engine::workspace::Disk;
use agentsmap_protocol::{Code, Severity};
use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::Findings;

/// How many unlisted items are shown. Before the first `generate`, every item is one.
const MAX_UNLISTED: usize = 5;

impl Findings<'_> {
    /// Renders the findings that are at least as severe as `level`, with colours.
    pub fn excerpts(&self, level: Severity) -> String {
        let (mut text, mut unlisted) = (String::new(), 0);
        for finding in self.list.iter().filter(|finding| finding.diagnostic.severity <= level) {
            let is_unlisted = finding.diagnostic.code == Code::NotInAgentsMd;
            unlisted += usize::from(is_unlisted);
            if !is_unlisted || unlisted <= MAX_UNLISTED {
                text.extend([&Self::excerpt(finding), "\n\n"]);
            }
        }
        if unlisted > MAX_UNLISTED {
            text += &format!("… and {} more not in AGENTS.md.\n\n", unlisted - MAX_UNLISTED);
        }
        text
    }

    /// Counts the findings, and then what was looked at.
    pub fn summary(&self) -> String {
        let count = |level: Severity| {
            let count =
                self.list.iter().filter(|finding| finding.diagnostic.severity == level).count();
            (count > 0).then(|| counted(count, level.as_str()))
        };
        let counts: Vec<String> = [Severity::Error, Severity::Warning, Severity::Hint]
            .into_iter()
            .filter_map(count)
            .collect();
        let found = if counts.is_empty() { "No findings".to_owned() } else { counts.join(", ") };
        format!("{found}.\nLooked at {}.\n", looked_at(self.verdict.extent))
    }

    fn excerpt(finding: &Located) -> String {
        let diagnostic = &finding.diagnostic;
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Hint => Level::NOTE.with_name("hint"),
        };
        let title =
            level.primary_title(terminal::plain(&diagnostic.message)).id(diagnostic.code.as_str());
        let path = terminal::plain(&diagnostic.file);
        // A refused target may be a link to a file that is not ours to show.
        let content = (diagnostic.code != Code::BadTarget).then(|| Disk.read(&finding.path));
        let source = if let Some(Content::Text(text)) = &content { text.as_str() } else { "" };
        // The file may have changed since it was analysed, so the range may no longer fit.
        let group = match source
            .get(finding.range.clone())
            .map(|_| source)
            .filter(|source| !source.is_empty())
        {
            Some(source) => {
                let marked = AnnotationKind::Primary.span(finding.range.clone());
                title.element(
                    Snippet::source(with_plain_endings(source)).path(path).annotation(marked),
                )
            }
            None => title.element(Origin::path(path)),
        };
        Renderer::styled().render(&[group])
    }
}

fn looked_at(Extent { files, statements, apps }: Extent) -> String {
    let prose = match files {
        0 => "no instruction file".to_owned(),
        _ => {
            format!(
                "{} in {}",
                counted(statements, "statement"),
                counted(files, "instruction file")
            )
        }
    };
    if apps == 0 { prose } else { format!("{} and {prose}", counted(apps, "app")) }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The renderer does not know a lone CR as a line ending. No offset moves.
fn with_plain_endings(source: &str) -> std::borrow::Cow<'_, str> {
    if source.contains('\n') { source.into() } else { source.replace('\r', "\n").into() }
}
