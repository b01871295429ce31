//! `wrong-version`: a package's major version that no package.json asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use agentsmap_db::{File, Finding, Place, Remedy, project, tree};
use agentsmap_packages::{major_version, package_json};
use agentsmap_protocol::Code;

use crate::claim::{Claim, Form};
use crate::claims::claims;
use crate::db::Db;
use crate::hedges::Doubt;

/// A number that is further from the real version than this is a count, as in "Next 3 steps".
const MAX_DISTANCE: u32 = 6;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Package {
    name: String,
    /// `None` stands for a range that allows several, or a tag.
    majors: BTreeSet<Option<u32>>,
    manifest: String,
}

struct Statement<'a> {
    package: &'a Package,
    major: u32,
    /// "18+" allows any later version.
    is_least: bool,
    range: Range<usize>,
    doubt: Doubt,
}

pub(super) fn check(db: &dyn Db, document: File) -> Vec<Finding> {
    let text = document.text(db).unwrap_or_default();
    let stated: Vec<_> =
        claims(db, document).iter().filter_map(|claim| statement(db, text, claim)).collect();
    let holds = |it: &Statement<'_>| {
        let allows = |real: u32| real == it.major || it.is_least && real > it.major;
        it.package.majors.iter().any(|real| real.is_none_or(allows))
    };
    let mut seen = BTreeSet::new();
    let wrong = stated.iter().filter(|it| {
        // A document that also gives the right version is comparing the two.
        let is_compared = stated.iter().any(|other| other.package == it.package && holds(other));
        it.doubt <= Doubt::Files && !is_compared && seen.insert((&it.package.name, it.major))
    });
    let finding = |it: &Statement<'_>| {
        let real = it.package.majors.last().copied().flatten()?;
        let Package { name, manifest, .. } = it.package;
        let message = format!(
            "This says version {}, but {manifest} asks for `{name}` {real}. Correct it, and what \
             else has changed between the two.",
            it.major
        );
        let remedy = Remedy::replace(&text[it.range.clone()], &real.to_string());
        let place = Place::bytes(document, it.range.clone());
        (real > 0 && real.abs_diff(it.major) <= MAX_DISTANCE)
            .then(|| Finding::new(Code::WrongVersion, place, message).with([remedy]))
    };
    wrong.filter_map(finding).collect()
}

/// Reads "Next.js 14", "React (v18.2)", "| zod | 3.x |" and `vite@5`.
fn statement<'db>(db: &'db dyn Db, text: &str, claim: &Claim) -> Option<Statement<'db>> {
    let offset = match claim.form {
        Form::Word => 0,
        Form::Code if !claim.text.contains(' ') => claim.text.rfind('@').map_or(0, |at| at + 1),
        _ => return None,
    };
    let (line, rest) = claim.line(text);
    let version = rest[offset..].trim_start_matches(['^', '~', 'v']);
    let lead = format!("{line}{}", &rest[..rest.len() - version.len()]);
    let after = version.trim_start_matches(|it: char| it.is_ascii_digit());
    let major: u32 = version[..version.len() - after.len()].parse().ok()?;
    let after = after.trim_start_matches(|it: char| it.is_ascii_digit() || ".x".contains(it));
    let number = version[..version.len() - after.len()].trim_end_matches('.');
    if after.starts_with(|it: char| it.is_alphanumeric() || "%/:-".contains(it)) {
        return None;
    }

    let is_gap = |it: char| " \t*_`|(:@^~>=≥".contains(it);
    let is_marked = lead.ends_with('v') || number.contains('.');
    let named = lead.strip_suffix('v').unwrap_or(&lead).trim_end_matches(is_gap);
    let gap = &lead[named.len()..];
    let named = named.strip_suffix(" version").unwrap_or(named).trim_end_matches(is_gap);
    let is_part = |it: char| it.is_alphanumeric() || "@/.-".contains(it);
    let one = &named[named.trim_end_matches(is_part).len()..];
    let first = named[..named.len() - one.len()].strip_suffix(' ').unwrap_or_default();
    let two = format!("{}{one}", &first[first.trim_end_matches(is_part).len()..]);
    // A plain word before a plain number may be any word.
    let is_name = one.contains(char::is_uppercase) || gap.contains(['`', '@']) || is_marked;
    // As in "Prettier (2 spaces)".
    let is_count = gap.contains(['(', ':'])
        && !is_marked
        && after.trim_start().starts_with(char::is_alphabetic);
    if gap.is_empty() || is_count || !(is_name || gap.contains('|')) {
        return None;
    }
    let packages = packages(db, File::at(db, project::top(db)));
    let package = packages.get(&key(&two)).or_else(|| packages.get(&key(one)))?;
    let start = claim.start + (rest.len() - version.len());
    let is_least = after.starts_with('+') || gap.contains(['>', '≥']) || after.starts_with(" or ");
    Some(Statement {
        package,
        major,
        is_least,
        range: start..start + number.len(),
        doubt: claim.doubt,
    })
}

/// Each dependency in the repository, by the keys of the names that people give it.
#[salsa::tracked]
fn packages(db: &dyn Db, top: File) -> BTreeMap<String, Package> {
    let mut found = BTreeMap::<String, Package>::new();
    for file in tree::files_named(db, top, &["package.json"]) {
        let folder = File::at(db, file.folder(db));
        let lists = package_json(db, folder).iter().flat_map(|package| {
            ["dependencies", "devDependencies"].into_iter().filter_map(|it| package[it].as_object())
        });
        for name in lists.flat_map(|list| list.keys()) {
            let package = found.entry(key(name.strip_suffix("/core").unwrap_or(name))).or_default();
            let major = major_version(db, folder, name);
            if package.majors.last().is_none_or(|highest| major > *highest) {
                package.name = name.clone();
                package.manifest = project::relative(db, file).to_string();
            }
            package.majors.insert(major);
        }
    }
    found
}

/// "Next.js" and `next` have one key, as have "Tailwind" and `tailwindcss`.
fn key(name: &str) -> String {
    let key: String = name.chars().filter(|it| it.is_alphanumeric()).collect();
    let key = key.to_lowercase();
    let stem = ["js", "css"].iter().find_map(|ending| key.strip_suffix(ending));
    stem.filter(|stem| stem.len() > 2).unwrap_or(&key).to_owned()
}
