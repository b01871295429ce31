//! The imports of an instruction file, such as `@AGENTS.md` in a CLAUDE.md.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};

use crate::scope::read_text;

const MAX_IMPORT_HOPS: usize = 4;
pub const OF_SIBLING: [&str; 2] = ["@AGENTS.md", "@./AGENTS.md"];

/// Adds the import at the top, where no open code fence can swallow it, but after any front matter.
pub fn add(text: &str) -> String {
    if !find(text, &OF_SIBLING).is_empty() {
        return text.to_owned();
    }
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let fence = format!("---{newline}");
    let matter = text.strip_prefix(&fence).and_then(|rest| rest.find(&format!("\n{fence}")));
    let (head, body) = text.split_at(matter.map_or(0, |end| end + 1 + 2 * fence.len()));
    let gap = if body.is_empty() { "" } else { newline };
    format!("{head}{}{newline}{gap}{body}", OF_SIBLING[0])
}

/// Takes out each import that is alone on its line. One in a sentence is the user's text.
pub fn remove(text: &str, spellings: &[&str]) -> String {
    let mut text = text.to_owned();
    while let Some(rest) = remove_first(&text, spellings) {
        text = rest;
    }
    text
}

/// Takes out the first import that is alone on its line, if there is one.
pub fn remove_first(text: &str, spellings: &[&str]) -> Option<String> {
    find(text, spellings).into_iter().find_map(|import| {
        let start = text[..import.start].rfind('\n').map_or(0, |newline| newline + 1);
        let mut lines = text[start..].split_inclusive('\n');
        let line = lines.next().filter(|line| spellings.contains(&line.trim()))?;
        let above = text[..start].lines().next_back().unwrap_or_default().trim();
        let gap =
            lines.next().filter(|next| next.trim().is_empty() && ["", "---"].contains(&above));
        Some([&text[..start], &text[start + line.len() + gap.map_or(0, str::len)..]].concat())
    })
}

/// Finds the imports that are outside code and comments.
pub fn find(text: &str, spellings: &[&str]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut is_code = false;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::Text(_) if !is_code => {
                let mut start = range.start;
                for word in text[range].split_inclusive(char::is_whitespace) {
                    if spellings.contains(&word.trim_end()) {
                        found.push(start..start + word.trim_end().len());
                    }
                    start += word.len();
                }
            }
            _ => {}
        }
    }
    found
}

/// The real paths of `files`, and of all that they import and that `may_import` admits.
pub fn with_imports(files: Vec<PathBuf>, may_import: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let home = etcetera::home_dir().unwrap_or_default();
    let mut queue: VecDeque<_> = files.into_iter().map(|file| (file, 0)).collect();
    let mut loaded = Vec::new();
    while let Some((file, hops)) = queue.pop_front() {
        let Some(real) = dunce::canonicalize(file)
            .ok()
            .filter(|real| !loaded.contains(real) && (hops == 0 || may_import(real)))
        else {
            continue;
        };
        let text = read_text(&real).filter(|text| hops < MAX_IMPORT_HOPS && text.contains('@'));
        for import in text.as_deref().map(imports).unwrap_or_default() {
            let beside = || real.parent().unwrap_or(&real).join(&import);
            let path = import.strip_prefix("~/").map_or_else(beside, |rest| home.join(rest));
            queue.push_back((path, hops + 1));
        }
        loaded.push(real);
    }
    loaded
}

/// Each `@path` outside code and comments.
pub fn imports(markdown: &str) -> Vec<String> {
    let (mut imports, mut is_code) = (Vec::new(), false);
    for event in TextMergeStream::new(Parser::new(markdown)) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::Text(text) if !is_code => {
                let paths = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
                imports.extend(paths.filter_map(|path| path.split('#').next()).map(str::to_owned));
            }
            _ => {}
        }
    }
    imports
}
