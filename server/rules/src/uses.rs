//! Where a file calls or imports what a `no-use` value names.

use agentsmap_index::{Import, Outline, Qualifier, Span, Use};

/// The word that every file with such a use has.
pub fn word(value: &str) -> &str {
    let mut words = value.rsplit(|it: char| !it.is_alphanumeric() && it != '_');
    words.find(|it| !it.is_empty()).unwrap_or_default()
}

pub(crate) fn is_name(value: &str) -> bool {
    let is_part = |it: char| it.is_alphanumeric() || "_$@#~/.:-".contains(it);
    !word(value).is_empty() && bare(value).chars().all(is_part)
}

/// In the order of the text. A file that imports a name and calls it is given only for the calls.
pub fn find(outline: &Outline, value: &str) -> Vec<Span> {
    let wanted = dotted(bare(value));
    let uses = outline.uses.iter().filter(|it| {
        let is_imported = outline.imports.iter().any(|import| import.span.contains(&it.span.start));
        is_use_of(outline, it, &wanted) && !is_imported
    });
    let uses: Vec<Span> = uses.map(|it| it.span.clone()).collect();
    match uses.is_empty() {
        true => outline.imports.iter().filter_map(|it| import_of(it, &wanted)).collect(),
        false => uses,
    }
}

fn is_use_of(outline: &Outline, used: &Use, wanted: &str) -> bool {
    if let Some(member) = wanted.strip_prefix('.').filter(|it| !it.contains(['.', '/'])) {
        return used.name == member && used.qualifier != Qualifier::None;
    }
    let written = match &used.qualifier {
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
    written == wanted || origins.any(|names| names.iter().any(|it| format!("{it}{rest}") == wanted))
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
