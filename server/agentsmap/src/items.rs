//! An app's items as the command line and MCP give them: one line each, or every fact.

use std::collections::HashMap;

use agentsmap_analysis::audit::{Holds, Wanted};
use agentsmap_analysis::{Database, Guide, wrapping};
use agentsmap_protocol::{Item, RelativePath, Section};
use serde_json::{Value, json};

/// The line between the rows that match a filter and those that may.
pub const UNDECIDED: &str = "Not known either way:";
const MAX_DOUBTS: usize = 5;

pub struct Entry<'db> {
    pub guide: Guide<'db>,
    pub item: Item<'db>,
    /// The inventory's object for it, with its section, and its app unless that is at the root.
    pub facts: Value,
    /// Why it is not known whether it matches the filter on wrappers and calls.
    pub undecided: Option<String>,
    wrapping: Vec<String>,
}

/// Every item of every app, or those of one section.
pub fn all(db: &Database, only: Option<Section>) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for guide in db.guides() {
        let has_islands = only.is_none_or(|it| it == Section::Islands);
        let app = if has_islands { guide.all_facts() } else { guide.facts() };
        let mut inventory = json!(app);
        for section in Section::ALL.into_iter().filter(|it| only.is_none_or(|only| only == *it)) {
            for (index, item) in app.items_in(section).into_iter().enumerate() {
                let mut facts = json!({ "section": section });
                if app.root.as_str() != "." {
                    facts["app"] = json!(app.root);
                }
                if let Value::Object(fields) = inventory[section.key()][index].take() {
                    fields.into_iter().for_each(|(key, value)| facts[key] = value);
                }
                let wrapping = wrapping::of_item(app, section, index);
                entries.push(Entry { guide, item, facts, undecided: None, wrapping });
            }
        }
    }
    entries
}

impl Entry<'_> {
    /// Its name, its file, its main fact and its wrappers.
    pub fn line(&self) -> String {
        let Item { name, detail, file, .. } = &self.item;
        let file = file.map(|file| format!(" ({file})")).unwrap_or_default();
        let details = [detail].into_iter().filter(|it| !it.is_empty()).chain(&self.wrapping);
        let details: Vec<&str> = details.map(String::as_str).collect();
        let colon = if details.is_empty() { "" } else { ": " };
        format!("{name}{file}{colon}{}", details.join("; "))
    }

    /// What follows the line of an undecided entry.
    pub fn reason(&self) -> String {
        self.undecided.as_ref().map(|it| format!(" (undecided: {it})")).unwrap_or_default()
    }
}

/// A clause for each thing that was not followed in the sections that `is_asked` picks, up to a few.
pub fn doubts(db: &Database, is_asked: impl Fn(Guide<'_>, Section) -> bool) -> Vec<String> {
    let mut clauses = Vec::new();
    for guide in db.guides() {
        let asked = guide.facts().partial.iter().filter(|it| is_asked(guide, it.section));
        clauses.extend(asked.map(|it| {
            format!("the list of {} may be partial: {}: {}", it.section.key(), it.file, it.reason)
        }));
    }
    if clauses.len() > MAX_DOUBTS {
        let more = clauses.drain(MAX_DOUBTS - 1..).count();
        clauses.push(format!(
            "{more} more things were not followed: see `partial` in `agentsmap inventory --json`"
        ));
    }
    clauses
}

/// [`doubts`], as sentences.
pub fn notes(db: &Database, is_asked: impl Fn(Guide<'_>, Section) -> bool) -> Vec<String> {
    doubts(db, is_asked).iter().map(|clause| format!("Note: {clause}.")).collect()
}

/// The doubts that bear on the `found` entries. If none was found, any doubt may be the reason.
pub fn notes_on(db: &Database, found: &[&Entry<'_>]) -> Vec<String> {
    notes(db, |guide, section| {
        let is_there = |it: &&Entry<'_>| {
            it.item.section == section && it.guide.facts().root == guide.facts().root
        };
        found.is_empty() || found.iter().any(is_there)
    })
}

/// What starts a line about the app: its folder, unless it is at the root.
pub fn label(guide: Guide<'_>) -> String {
    match guide.facts().root.as_str() {
        "." => String::new(),
        root => format!("[{root}] "),
    }
}

/// One object for each app with routes that load `file`, with their URLs.
pub fn routes_reaching(db: &Database, file: &RelativePath) -> Vec<Value> {
    let path = file.under(db.root());
    let of_app = |guide: Guide<'_>| {
        let mut urls: Vec<&str> =
            guide.routes_reaching(&path).iter().map(|it| it.url.as_str()).collect();
        urls.dedup();
        let mut facts = json!({ "file": file, "reachedBy": urls });
        if guide.facts().root.as_str() != "." {
            facts["app"] = json!(guide.facts().root);
        }
        (!urls.is_empty()).then_some(facts)
    };
    if path.is_file() { db.guides().into_iter().filter_map(of_app).collect() } else { Vec::new() }
}

/// Keeps the items that have a handler with all of `with` and none of `without`. Those of which that
/// is not known are kept too, after the others.
pub fn retain_by_use(entries: &mut Vec<Entry<'_>>, with: &[String], without: &[String]) {
    if with.is_empty() && without.is_empty() {
        return;
    }
    let mut audits = HashMap::new();
    entries.retain_mut(|Entry { guide, item, facts, undecided, .. }| {
        let audit = audits
            .entry((&guide.facts().root, item.section))
            .or_insert_with(|| guide.audit(item.section, Wanted { with, without }));
        match item.file.and_then(|file| audit.get(&(item.name.to_owned(), file))) {
            None | Some(Holds::No) => return false,
            Some(Holds::Yes) => {}
            Some(Holds::Undecided(reason)) => {
                facts["undecided"] = json!(reason);
                *undecided = Some(reason.clone());
            }
        }
        true
    });
    entries.sort_by_key(|entry| entry.undecided.is_some());
}
