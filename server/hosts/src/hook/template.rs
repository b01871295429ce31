//! Variables and conditional sections. Code, the generated block and unknown names stay as written.

use std::ops::Range;
use std::path::Path;

use agentsmap_analysis::all_markers;
use agentsmap_engine::git::Repository;
use agentsmap_text::block;
use pulldown_cmark::{Event, Parser, Tag};

use crate::scope::Scope;
use crate::scope::{Pattern, read_text};

pub(super) fn expand(text: &str, scope: &Scope) -> String {
    if !scope.settings.templates {
        return text.to_owned();
    }
    let project = scope.top.file_name().unwrap_or_default().to_string_lossy();
    let branch = branch(&scope.top).unwrap_or_default();
    let variables = [("project", &*project), ("branch", &branch), ("os", std::env::consts::OS)];
    let value = |name: &str| variables.iter().find(|it| it.0 == name.trim()).map(|it| it.1);
    fill(&choose(text, &value), &value)
}

/// Keeps each section whose condition holds. One that is not closed, or not understood, is text.
fn choose<'a>(text: &str, value: &impl Fn(&str) -> Option<&'a str>) -> String {
    let verbatim = verbatim(text);
    let holds = |condition: &str| {
        let (name, glob) = condition.split_once('=')?;
        let glob = Pattern::new(glob.trim_start_matches('=').trim().trim_matches('"'));
        Some(glob.matches(Path::new(value(name.trim_end_matches('!'))?)) != name.ends_with('!'))
    };
    let (mut kept, mut open, mut offset) = (Vec::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let comment = line.trim().strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->"));
        let at = offset + line.len() - line.trim_start().len();
        let comment =
            comment.filter(|_| !verbatim.iter().any(|it| it.contains(&at))).map(str::trim);
        offset += line.len();
        if let Some(condition) = comment.and_then(|comment| comment.strip_prefix("if ")) {
            open.push((kept.len(), holds(condition)));
        } else if comment == Some("endif")
            && let Some((start, Some(holds))) = open.pop()
        {
            kept.drain(start..if holds { start + 1 } else { kept.len() });
            continue;
        }
        kept.push(line);
    }
    kept.concat()
}

fn fill<'a>(text: &str, value: &impl Fn(&str) -> Option<&'a str>) -> String {
    let verbatim = verbatim(text);
    let (mut filled, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices("{{") {
        if let Some((name, _)) = text[at + 2..].split_once('}')
            && let Some(value) = value(name).filter(|value| !value.is_empty())
            && text[at + 2 + name.len()..].starts_with("}}")
            && !text[..at].ends_with(['$', '\\', '{'])
            && !verbatim.iter().any(|range| range.contains(&at))
        {
            filled.extend([&text[done..at], value]);
            done = at + name.len() + 4;
        }
    }
    filled + &text[done..]
}

fn verbatim(text: &str) -> Vec<Range<usize>> {
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code = Parser::new(text).into_offset_iter().filter(|(event, _)| is_code(event));
    let blocks = all_markers()
        .filter_map(|markers| block::find(text.as_bytes(), markers).ok()?)
        .map(|block| block.whole);
    code.map(|(_, range)| range).chain(blocks).collect()
}

/// Reads the branch from git's files, because running git could start programs that its config
/// names.
fn branch(top: &Path) -> Option<String> {
    let head = read_text(&Repository::at(top)?.folder.join("HEAD"))?;
    let name = head.lines().next()?.strip_prefix("ref: refs/heads/")?;
    // A reftable keeps the name elsewhere.
    (name != ".invalid").then(|| name.to_owned())
}
