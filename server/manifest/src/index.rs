//! The list of a monorepo's apps, for the file at its root.

use std::collections::BTreeSet;

use agentsmap_db::{File, project, settings};
use agentsmap_frameworks::{Db, all_markers, apps, unread_framework};
use agentsmap_packages::workspace;
use agentsmap_protocol::{RelativePath, normalize};
use agentsmap_text::{Markers, block, cell};

use crate::notice::NOTICE;
use crate::targets::targets;
use crate::{opt_in, pointers, room, tables};

const UNREAD: &str = "\nThese have no map, since agentsmap does not read their frameworks: ";
pub(super) const HEADING: &str = "## Apps";

/// A section, or nothing if there is no app below `home`.
#[salsa::tracked]
pub(super) fn index(db: &dyn Db, home: File) -> String {
    let (mut maps, mut shared) = (Vec::new(), Vec::new());
    // The first index is written together with the first blocks of its apps.
    let is_first = !opt_in::has_block(db, home, apps::owner(db, home));
    let is_listed = |app: &&apps::AppId| {
        opt_in::is_mapped(db, **app) || is_first && !settings::skips_app(db, app.root)
    };
    for &app in apps::below(db, home).iter().filter(is_listed) {
        let layout = apps::layout(db, app);
        let target =
            targets(db, app.root, layout.markers, layout.targets.as_ref()).into_iter().next();
        let path = normalize(&app.root.path(db).join(target.unwrap_or_default()));
        maps.push((
            RelativePath::between(home.path(db), &path).to_string(),
            app.framework().title(),
        ));
        for line in pointers::shared(db, app, home) {
            shared.extend((!shared.contains(&line)).then_some(line));
        }
    }
    if maps.is_empty() {
        return String::new();
    }
    let packages = workspace::candidates(db, home).into_iter().filter(|it| !apps::is_app(db, *it));
    let unread = packages.filter_map(|folder| {
        Some(format!(
            "{} ({})",
            cell::code(&project::in_app(db, home, folder.path(db))),
            unread_framework(db, folder)?
        ))
    });
    let unread = unread.collect::<Vec<_>>().join(", ");
    let unread = if unread.is_empty() { unread } else { format!("{UNREAD}{unread}.\n") };
    let shared: String = shared.iter().map(|line| format!("{line}\n")).collect();
    let shared = if shared.is_empty() { shared } else { format!("\n{shared}") };
    let text = |grain: Grain, rest: &str| {
        let rows = rows(&maps, grain);
        format!(
            "\n{HEADING}\nEach has a map of its own. Read it before you work there.\n\n{rows}\n{rest}"
        )
    };
    // An app at the root needs room for its own sections too.
    let share = if apps::is_app(db, home) { 2 } else { 1 };
    let room = room::of(db, home, None).saturating_sub(NOTICE.len() as u64) / share;
    let rests = [format!("{unread}{shared}"), shared];
    let texts = rests.iter().flat_map(|rest| Grain::ALL.map(|grain| text(grain, rest)));
    texts.into_iter().find(|it| it.len() as u64 <= room).unwrap_or_else(|| text(Grain::Whole, ""))
}

/// How many apps one row of the index stands for.
#[derive(Clone, Copy)]
enum Grain {
    App,
    Siblings,
    TopFolder,
    Whole,
}

impl Grain {
    const ALL: [Self; 4] = [Self::App, Self::Siblings, Self::TopFolder, Self::Whole];

    fn pattern(self, map: &str) -> String {
        match (self, &map.split('/').collect::<Vec<_>>()[..]) {
            (Self::Siblings, [above @ .., _, name]) => [above, &["*", name]].concat().join("/"),
            (Self::TopFolder, [top, .., name]) => format!("{top}/**/{name}"),
            (Self::Whole, [.., name]) => format!("**/{name}"),
            _ => map.to_owned(),
        }
    }
}

fn rows(maps: &[(String, &str)], grain: Grain) -> String {
    let mut groups: Vec<(String, Vec<&(String, &str)>)> = Vec::new();
    for map in maps {
        let pattern = grain.pattern(&map.0);
        match groups.iter_mut().find(|it| it.0 == pattern) {
            Some(group) => group.1.push(map),
            None => groups.push((pattern, vec![map])),
        }
    }
    let row = |(pattern, maps): &(String, Vec<&(String, &str)>)| {
        let titles: BTreeSet<&str> = maps.iter().map(|it| it.1).collect();
        let name = if let [only] = maps[..] { &only.0 } else { pattern };
        vec![cell::code(name), Vec::from_iter(titles).join(", ")]
    };
    tables::markdown(&["Map", "Framework"], groups.iter().map(row))
}

/// The folders of the maps that the index in `home` lists, as it was last written.
#[salsa::tracked]
pub fn listed_folders(db: &dyn Db, home: File) -> Vec<File> {
    let rows = written(db, home).lines().skip_while(|line| line.trim_end() != HEADING);
    let maps = rows.filter_map(|row| cell::leading_code(row.strip_prefix('|')?.trim_start()));
    maps.filter(|map| !map.contains('*'))
        .filter_map(|map| Some(File::at(db, normalize(&home.path(db).join(map)).parent()?)))
        .collect()
}

/// The folders that the index in `home` says have no map, as it was last written.
#[salsa::tracked]
pub(super) fn named_without_map(db: &dyn Db, home: File) -> Vec<File> {
    let line = written(db, home).lines().find_map(|line| line.strip_prefix(UNREAD.trim_start()));
    let names = line.unwrap_or_default().split("), ").filter_map(cell::leading_code);
    names.map(|name| File::at(db, &normalize(&home.path(db).join(name)))).collect()
}

fn written(db: &dyn Db, home: File) -> &str {
    let body = |name: &String| {
        let text = File::behind(db, &home.path(db).join(name)).text(db)?;
        let mut markers = all_markers();
        Some(&text[markers.find_map(|it| block::find(text.as_bytes(), it).ok()?)?.body])
    };
    targets(db, home, Markers::OURS, None).iter().find_map(body).unwrap_or_default()
}
