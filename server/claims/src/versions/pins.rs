//! The versions that the repository asks for, by the keys of the names that people use.

use std::collections::BTreeMap;

use agentsmap_db::{File, project};
use agentsmap_index::manifests::{Role, scope};
use agentsmap_packages::version_range;
use agentsmap_packages::workspace::SAMPLES;

use crate::db::Db;
use crate::manifests::{self, key, short_name};

/// The versions that one file allows. An upper bound is left out, which can only hide a finding.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Pin {
    pub name: String,
    pub file: File,
    pub role: Role,
    /// It is empty where the version is unknown, and so allows any.
    pub least: Vec<u32>,
    /// How many leading parts of `least` must be just so.
    pub fixed: usize,
}

impl Pin {
    pub fn allows(&self, version: &[u32]) -> bool {
        !self.is_above(version)
            && version.iter().zip(&self.least).take(self.fixed).all(|(a, b)| a == b)
    }

    /// Whether all that it allows is later than `version`, as far as both are spelled out.
    pub fn is_above(&self, version: &[u32]) -> bool {
        let length = version.len().min(self.least.len());
        self.least[..length] > version[..length]
    }
}

#[salsa::tracked]
pub(super) fn by_name(db: &dyn Db, top: File) -> BTreeMap<String, Vec<Pin>> {
    let (mut found, mut short) = (BTreeMap::<_, Vec<Pin>>::new(), BTreeMap::<_, Vec<Pin>>::new());
    let mut scopes = BTreeMap::<_, Vec<Pin>>::new();
    for &file in manifests::all(db, top) {
        if project::relative(db, file).as_str().split('/').any(|it| SAMPLES.contains(&it)) {
            continue;
        }
        for need in manifests::needs(db, file).iter().flatten() {
            let listed = need.range.starts_with("catalog:");
            let listed =
                listed.then(|| version_range(db, File::at(db, file.folder(db)), &need.name));
            let range = listed.flatten().unwrap_or_else(|| need.range.clone());
            for (least, fixed) in range.split("||").map(bounds) {
                let pin = Pin { name: need.name.clone(), file, role: need.role, least, fixed };
                if let Some(name) = short_name(&need.name) {
                    short.entry(key(name)).or_default().push(pin.clone());
                }
                if let Some(name) = scope(&need.name).and_then(short_name) {
                    scopes.entry(key(name)).or_default().push(pin.clone());
                }
                found.entry(key(&need.name)).or_default().push(pin);
            }
        }
    }
    for (key, pins) in short {
        found.entry(key).or_default().extend(pins);
    }
    // A scope has a version of its own only if most of its packages are released together.
    for (key, mut pins) in scopes {
        let all = pins.clone();
        let alike = |pin: &Pin| {
            all.iter().filter(|it| it.least == pin.least && it.name != pin.name).count()
        };
        pins.sort_by_cached_key(|pin| std::cmp::Reverse(alike(pin)));
        if pins.first().is_some_and(|pin| alike(pin) > 0 && (alike(pin) + 1) * 2 > all.len()) {
            found.entry(key).or_insert(pins);
        }
    }
    found
}

/// The `least` and `fixed` of a range as npm, pip, Cargo or Bundler write it.
fn bounds(range: &str) -> (Vec<u32>, usize) {
    let range = range.split(',').map(str::trim).find(|it| !it.starts_with(['<', '!']));
    let range = range.unwrap_or_default();
    let version = range.trim_start_matches(['^', '~', '=', '>', 'v', ' ']);
    let mut least = numbers(version);
    let fixed = match range[..range.len() - version.len()].trim_end_matches(['v', ' ']) {
        _ if version.contains(" - ") => 0,
        ">" | ">=" => 0,
        "~>" | "~=" => least.len().saturating_sub(1),
        "" | "=" | "==" => least.len(),
        // People name the line that such a range stays in, and not its lowest release.
        _ => {
            least.truncate(if least.first() == Some(&0) { 2 } else { 1 });
            least.len()
        }
    };
    (least, fixed)
}

/// The numbers that `version` starts with: 3 and 12 for `3.12-slim` or `3.12.x`.
pub(super) fn numbers(version: &str) -> Vec<u32> {
    let digits = version.split(|it: char| !it.is_ascii_digit() && it != '.').next();
    digits.unwrap_or_default().split('.').map_while(|part| part.parse().ok()).take(3).collect()
}
