//! Which `export *` of a file may give a name. A wide barrel gets an index, since otherwise each of its
//! importers would search all of its targets.

use agentsmap_db::File;
use agentsmap_syntax::StarExport;
use rustc_hash::FxHashMap;

use crate::source::module;
use crate::{Db, resolve};

const MIN_INDEXED: usize = 16;

#[derive(Default, PartialEq)]
struct Index {
    by_name: FxHashMap<String, Vec<usize>>,
    /// The stars whose targets may export any name.
    open: Vec<usize>,
}

/// In the order of the source. No `export *` passes on a default export.
pub fn stars_for<'db>(db: &'db dyn Db, file: File, name: &str) -> Vec<&'db StarExport> {
    let stars = &module(db, file).star_exports;
    if name == "default" {
        return Vec::new();
    } else if stars.len() < MIN_INDEXED {
        return stars.iter().collect();
    }
    let index = index(db, file);
    let mut found = [index.by_name.get(name).map_or(&[][..], Vec::as_slice), &index.open].concat();
    found.sort_unstable();
    found.dedup();
    found.into_iter().map(|at| &stars[at]).collect()
}

#[salsa::tracked]
fn index(db: &dyn Db, file: File) -> Index {
    let mut index = Index::default();
    for (at, star) in module(db, file).star_exports.iter().enumerate() {
        // An alias cannot be followed while the config that defines it is being read.
        let is_relative = resolve::is_relative(&star.specifier);
        let target = is_relative.then(|| resolve::source(db, file, &star.specifier)).flatten();
        let closed = target.map(|target| module(db, target));
        match closed.filter(|it| it.star_exports.is_empty() && !it.hides_exports) {
            Some(target) => {
                for export in &target.exports {
                    index.by_name.entry(export.name.clone()).or_default().push(at);
                }
            }
            None => index.open.push(at),
        }
    }
    index
}
