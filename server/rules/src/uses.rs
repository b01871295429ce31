//! Where a file calls or imports what a `no-use` value names.

use agentsmap_index::{Import, Outline, Qualifier, Span, Use};

/// The objects through which JavaScript reaches a global.
const GLOBALS: [&str; 2] = ["globalThis", "window"];

/// The word that every file with such a use has.
pub fn word(value: &str) -> &str {
    let mut words = value.rsplit(|it: char| !it.is_alphanumeric() && it != '_');
    words.find(|it| !it.is_empty()).unwrap_or_default()
}

pub(crate) fn is_name(value: &str) -> bool {
    let is_part = |it: char| it.is_alphanumeric() || "_$@#~/.:-".contains(it);
    !word(value).is_empty() && bare(value).chars().all(is_part)
}

/// In the order of `text`. A file that imports a name and calls it is given only for the calls.
pub fn find(text: &str, outline: &Outline, value: &str) -> Vec<Span> {
    if let Some(module) = value.strip_suffix('$') {
        let imports = outline.imports.iter().filter(|it| it.module == module);
        return imports.map(|it| it.span.clone()).collect();
    }
    let wanted = dotted(bare(value));
    let is_use = |used: &&Use| {
        let (before, after) = (&text[..used.span.start], text[used.span.end..].trim_start());
        let is_assigned =
            after.starts_with('=') && !after.starts_with("==") && !after.starts_with("=>");
        is_use_of(outline, used, &wanted)
            && !is_assigned
            && (!wanted.starts_with('.') || before.trim_end().ends_with('.'))
            && !outline.imports.iter().any(|import| import.span.contains(&used.span.start))
    };
    let uses: Vec<Span> = outline.uses.iter().filter(is_use).map(|it| it.span.clone()).collect();
    match uses.is_empty() {
        true => outline.imports.iter().filter_map(|it| import_of(it, &wanted)).collect(),
        false => uses,
    }
}

/// The modules of a Rust file that hold its tests, which no glob can spare.
pub fn inline_tests(text: &str, outline: &Outline) -> Vec<Span> {
    let is_of_tests = |start: usize| {
        let above = text[..start].lines().rev().map(str::trim).filter(|it| !it.is_empty());
        let mut attributes = above.take_while(|it| it.starts_with(['#', '/']));
        attributes.any(|it| it.starts_with("#[cfg(test") || it.starts_with("#[cfg(all(test"))
    };
    let spans = outline.definitions.iter().filter(|it| is_of_tests(it.span.start));
    spans.map(|it| it.span.clone()).collect()
}

fn is_use_of(outline: &Outline, used: &Use, wanted: &str) -> bool {
    if let Some(member) = wanted.strip_prefix('.').filter(|it| !it.contains(['.', '/'])) {
        return used.name == member && used.qualifier != Qualifier::None;
    }
    let global = GLOBALS.iter().find_map(|it| wanted.strip_prefix(it)?.strip_prefix('.'));
    let wanted = global.unwrap_or(wanted);
    let written = match &used.qualifier {
        Qualifier::Path(path) if GLOBALS.contains(&path.as_str()) => return used.name == wanted,
        Qualifier::Expression => return false,
        // A bare name that is not called may be any variable.
        Qualifier::None if !used.is_call => return false,
        Qualifier::None => used.name.clone(),
        Qualifier::Path(path) if wanted.rsplit('.').next() == Some(&used.name) => {
            format!("{}.{}", dotted(path), used.name)
        }
        Qualifier::Path(_) => return false,
    };
    let (first, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
    let mut origins = outline.imports.iter().flat_map(|import| {
        let names = import.names.iter().filter(|it| it.alias.as_ref().unwrap_or(&it.name) == first);
        names.map(|it| match it.name.as_str() {
            "*" | "default" => [module(import), module(import)],
            name => [format!("{}.{name}", module(import)), name.to_owned()],
        })
    });
    // A name that the file defines is its own, and one that it imports is no global.
    if global.is_some() {
        return written == wanted
            && origins.next().is_none()
            && outline.definitions_of(first).next().is_none();
    }
    let is_own = || outline.definitions_of(&written).any(|it| it.parent.is_none());
    written == wanted && !is_own()
        || origins.any(|names| names.iter().any(|it| format!("{it}{rest}") == wanted))
}

fn import_of(import: &Import, wanted: &str) -> Option<Span> {
    let module = module(import);
    let is_within = |path: &str| {
        path.strip_prefix(wanted)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
    };
    let named = import
        .names
        .iter()
        .find(|it| it.name == wanted || is_within(&format!("{module}.{}", it.name)));
    match is_within(&module) {
        true => Some(import.span.clone()),
        false => named.map(|it| it.span.clone()),
    }
}

fn module(import: &Import) -> String {
    dotted(&import.module)
}

/// People write a function as `print()`, and a macro as `println!`.
fn bare(value: &str) -> &str {
    value.trim_end_matches("()").trim_end_matches('!')
}

/// Gives every language one spelling of a path.
fn dotted(path: &str) -> String {
    path.strip_prefix("node:").unwrap_or(path).replace("::", ".")
}
