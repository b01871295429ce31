//! What the code in a fence takes from the project. Agents copy such code as it stands.

use std::ops::Range;

use agentsmap_index::{Qualifier, Use, outline_of};
use rustc_hash::FxHashSet;

use crate::claim::Form;

/// Each module and each name that `code` needs and does not define, at its first place.
pub(super) fn needs(language: &str, code: &str) -> Vec<(Form, Range<usize>)> {
    let extension = match language.split([' ', ',', ':']).next().unwrap_or_default() {
        "typescript" | "javascript" | "js" | "jsx" | "ts" => "tsx",
        "python" => "py",
        "rust" => "rs",
        "golang" => "go",
        other => other,
    };
    let Some(outline) = outline_of(&format!("fence.{extension}"), code) else { return Vec::new() };
    let within = |span: &Range<usize>, word: &str| {
        let start = span.start + code.get(span.clone())?.find(word)?;
        Some(start..start + word.len())
    };
    let mut found = Vec::new();
    for import in &outline.imports {
        found.extend(within(&import.span, &import.module).map(|it| (Form::Module, it)));
        let names = import.names.iter().filter_map(|it| within(&it.span, &it.name));
        found.extend(names.map(|it| (Form::Source, it)));
    }
    // A name in lower case that is not called is most often one of the example's own variables.
    let uses =
        outline.uses.iter().filter(|it| it.is_call || it.name.starts_with(char::is_uppercase));
    let with_qualifier = |it: &Use| match &it.qualifier {
        Qualifier::Path(path) => {
            let before = code.get(..it.span.start).and_then(|it| it.strip_suffix('.'));
            before.and_then(|it| it.strip_suffix(path)).map_or(it.span.start, str::len)..it.span.end
        }
        _ => it.span.clone(),
    };
    found.extend(uses.map(|it| (Form::Source, with_qualifier(it))));
    let mut seen: FxHashSet<&str> = outline.definitions.iter().map(|it| &*it.name).collect();
    found.retain(|(_, span)| code.get(span.clone()).is_some_and(|it| seen.insert(it)));
    found
}
