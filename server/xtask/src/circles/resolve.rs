//! Follows a path through modules and re-exports, to the file that defines its item.

use std::path::Path;

use super::modules::Modules;

/// A chain of re-exports that is longer than this leads back to itself.
const MAX_HOPS: usize = 8;

/// Returns `None` for a module, and for an item of another crate.
pub fn defining_file<'a>(
    modules: &'a Modules,
    from: &[String],
    path: &[String],
) -> Option<&'a Path> {
    follow(modules, from, path, MAX_HOPS)
}

fn follow<'a>(
    modules: &'a Modules,
    at: &[String],
    path: &[String],
    hops: usize,
) -> Option<&'a Path> {
    let (module, (name, rest)) = (modules.get(at)?, path.split_first()?);
    let child = [at, std::slice::from_ref(name)].concat();
    let via = |start: &[String], end: &[String]| {
        follow(modules, at, &[start, end].concat(), hops.checked_sub(1)?)
    };
    match name.as_str() {
        "crate" => follow(modules, &[], rest, hops),
        "super" => follow(modules, at.split_last()?.1, rest, hops),
        "self" => follow(modules, at, rest, hops),
        // A function may have the name of a module, so only a longer path leads into the module.
        _ if !rest.is_empty() && modules.contains_key(&child) => {
            follow(modules, &child, rest, hops)
        }
        _ if name == "*" || module.defined.contains(name) => Some(&module.file),
        _ if module.imported.contains_key(name) => via(&module.imported[name], rest),
        _ => {
            let globs = module.paths.iter().filter_map(|path| path.split_last());
            globs.filter(|(last, _)| *last == "*").find_map(|(_, start)| via(start, path))
        }
    }
}
