//! An app's items as the command line and MCP give them: one line each, or every fact.

use agentsmap_analysis::{Database, Guide};
use agentsmap_protocol::{Item, RelativePath, Section};
use serde_json::{Value, json};

pub struct Entry<'db> {
    pub guide: Guide<'db>,
    pub item: Item<'db>,
    /// The inventory's object for it, with its section, and its app unless that is at the root.
    pub facts: Value,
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
                entries.push(Entry { guide, item, facts });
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
        let handlers = self.facts["handlers"].as_array().into_iter().flatten().chain([&self.facts]);
        let mut wrappers = Vec::new();
        for wrapper in
            handlers.filter_map(|it| it["wrappers"].as_array()).flatten().filter_map(Value::as_str)
        {
            wrappers.extend((!wrappers.contains(&wrapper)).then_some(wrapper));
        }
        let wrappers =
            (!wrappers.is_empty()).then(|| format!("wrapped in {}", wrappers.join(", ")));
        let details: Vec<String> =
            [detail.clone()].into_iter().filter(|it| !it.is_empty()).chain(wrappers).collect();
        let colon = if details.is_empty() { "" } else { ": " };
        format!("{name}{file}{colon}{}", details.join("; "))
    }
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

/// The items of a section that have a handler with all of `with`, and none of `without`.
pub fn retain_by_use(
    entries: &mut Vec<Entry<'_>>,
    db: &Database,
    with: &[String],
    without: &[String],
) {
    if with.is_empty() && without.is_empty() {
        return;
    }
    let sections = [Section::Routes, Section::Actions];
    let mut handlers: Vec<_> = db
        .guides()
        .into_iter()
        .flat_map(|it| sections.map(|section| it.uses(section)))
        .flatten()
        .collect();
    handlers.retain(|(_, _, used)| {
        with.iter().all(|it| used.contains(&it.as_str()))
            && !without.iter().any(|it| used.contains(&it.as_str()))
    });
    entries.retain(|Entry { item, .. }| {
        handlers.iter().any(|(name, file, _)| name == item.name && Some(*file) == item.file)
    });
}
