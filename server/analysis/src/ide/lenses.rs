//! The short facts that an editor shows above an item, and above the block.

use std::ops::Range;
use std::path::Path;

use agentsmap_db::{File, Place, positions, project, settings};
use agentsmap_frameworks::apps;
use agentsmap_manifest::{self as manifest, Output, drift, written};
use agentsmap_protocol::{Section, UNKNOWN};
use agentsmap_text::block;

use super::view::{Action, Ide, Lens, Location, Target};

const MAX_NAMED_USERS: usize = 3;

impl<'db> Ide<'db> {
    /// `is_provisional` says that the plan still lacks what the modules will give.
    pub fn lenses(self, path: &Path, is_provisional: bool) -> Vec<Lens> {
        let file = self.file(path);
        let mut lenses = Vec::new();
        let items = self
            .definitions()
            .filter(|(item, place)| place.file == file && item.section.about().has_lenses);
        for (item, place) in items {
            let here = self.locate(place);
            let mut add = |title: String, action: Action| {
                lenses.push(Lens { range: here.range.clone(), title, action })
            };
            let row = self.row(item);
            if let Some((output, row)) = &row {
                let line = positions::position(self.db, self.file(&row.path), row.range.start).0;
                add(
                    format!("in {}, line {line}", self.name_of(output)),
                    Action::Reveal(vec![row.clone()]),
                );
            } else if self.is_unlisted(item) {
                add(format!("{} not in AGENTS.md", item.section.noun()), Action::Regenerate);
            }
            match item.section {
                Section::Routes => {
                    add(
                        self.route_title(item, place),
                        Action::Reveal(vec![row.map_or(here.clone(), |row| row.1)]),
                    );
                }
                // Only where agents list their tools are the uses known.
                Section::Tools
                    if !apps::layout(self.db, item.app)
                        .sections
                        .iter()
                        .any(|it| it.0 == Section::Agents) => {}
                Section::Tools | Section::Islands => {
                    let users = self.references_to(item);
                    let title = self.users_title(item, &users);
                    add(
                        title,
                        Action::Reveal(if users.is_empty() { vec![here.clone()] } else { users }),
                    );
                }
                _ => {}
            }
        }
        lenses.extend(self.wrapper_lenses(file));
        let outputs = manifest::shown_plan(self.db).outputs.iter();
        lenses.extend(
            outputs
                .filter(|output| output.path == path)
                .flat_map(|output| self.block_lenses(output, is_provisional)),
        );
        lenses
    }

    /// A lens on each definition that an instruction file names. It needs no app and no block.
    pub fn name_lenses(self, path: &Path) -> Vec<Lens> {
        let lens = |(range, places): (Range<usize>, Vec<(File, Range<usize>)>)| {
            let mut names: Vec<&str> = places.iter().map(|(file, _)| file.name(self.db)).collect();
            names.sort_unstable();
            names.dedup();
            let title = format!("named in {}", names.join(", "));
            let places = places.into_iter().map(|(file, at)| self.locate(&Place::bytes(file, at)));
            Lens { range, title, action: Action::Reveal(places.collect()) }
        };
        agentsmap_claims::named_definitions(self.db, self.file(path))
            .into_iter()
            .map(lens)
            .collect()
    }

    /// It should have a row, and has none. A plugin's transform may take rows out on purpose.
    pub(super) fn is_unlisted(self, item: Target<'_>) -> bool {
        let is_transformed = apps::layout(self.db, item.app).transformer.is_some();
        let key = (item.section, item.name.to_owned());
        item.section.about().has_lenses
            && self.outputs_for(item).any(|output| {
                !written::rows(self.db, self.file(&output.path), output.markers).contains_key(&key)
                    && (!is_transformed || drift::is_stale(self.db, output))
            })
    }

    fn row(self, item: Target<'db>) -> Option<(&'db Output, Location)> {
        let output = self.outputs_for(item).next().filter(|_| !self.is_unlisted(item))?;
        let rows = written::rows(self.db, self.file(&output.path), output.markers);
        let range = rows.get(&(item.section, item.name.to_owned()))?.range.clone();
        Some((output, Location { path: output.path.clone(), range }))
    }

    fn outputs_for(self, item: Target<'_>) -> impl Iterator<Item = &'db Output> {
        let (app, section) = (item.app, item.section);
        manifest::shown_plan(self.db).outputs.iter().filter(move |output| {
            output.is_expected
                && output.app == Some(app)
                && drift::holds_rows(self.db, output, section)
        })
    }

    fn name_of(self, output: &'db Output) -> &'db str {
        output.file.as_str().rsplit('/').next().unwrap_or_default()
    }

    fn route_title(self, item: Target<'db>, place: &Place) -> String {
        let (facts, file) =
            (&apps::whole(self.db, item.app).facts, project::relative(self.db, place.file));
        let route = facts.routes.iter().find(|route| route.url == item.name && route.file == *file);
        match route.and_then(|route| route.methods.as_ref()) {
            Some(methods) if methods.is_empty() => format!("{} (no methods)", item.name),
            Some(methods) => {
                let methods: Vec<&str> = methods.iter().map(|method| method.as_str()).collect();
                format!("{} {}", methods.join(", "), item.name)
            }
            None => format!("{} (methods: {UNKNOWN})", item.name),
        }
    }

    fn users_title(self, item: Target<'db>, users: &[Location]) -> String {
        let facts = &apps::whole(self.db, item.app).facts;
        let mut names: Vec<&str> = if item.section == Section::Tools {
            let agents = facts.agents.iter();
            let users =
                agents.filter(|agent| agent.tools.iter().flatten().any(|tool| tool == item.name));
            users.map(|agent| agent.name.as_str()).collect()
        } else {
            let islands = facts.islands.iter().filter(|island| island.name == item.name);
            islands.flat_map(|island| &island.used_by).map(|file| file.as_str()).collect()
        };
        if names.is_empty() {
            names = users
                .iter()
                .map(|user| project::relative(self.db, self.file(&user.path)).as_str())
                .collect();
        }
        match names.len() {
            0 => "no use found".to_owned(),
            1..=MAX_NAMED_USERS => format!("used by {}", names.join(", ")),
            all => format!(
                "used by {} and {} more",
                names[..MAX_NAMED_USERS].join(", "),
                all - MAX_NAMED_USERS
            ),
        }
    }

    fn block_lenses(self, output: &'db Output, is_provisional: bool) -> Vec<Lens> {
        let file: File = self.file(&output.path);
        let text = file.text(self.db).unwrap_or_default();
        let Ok(block) = block::find(text.as_bytes(), output.markers) else { return Vec::new() };
        let state = match (drift::is_stale(self.db, output), output.is_exact(self.db)) {
            _ if !output.is_expected => "no map yet: generate",
            _ if is_provisional => "checking…",
            (true, _) => "stale: regenerate",
            (false, true) => "up to date",
            (false, false) => "not verified until the project is trusted",
        };
        let range = block.map_or(0..0, |block| block.start);
        let mut lenses = vec![Lens {
            range: range.clone(),
            title: state.to_owned(),
            action: Action::Regenerate,
        }];
        if output.section.is_none() {
            let budget = settings::settings(self.db, output.home).budget;
            let title = format!(
                "{} of {budget} bytes of budget ({}%)",
                text.len(),
                text.len() as u64 * 100 / budget.max(1)
            );
            let source = settings::file(self.db, output.home).unwrap_or(file);
            lenses.push(Lens {
                range,
                title,
                action: Action::Reveal(vec![self.locate(&Place::start(source))]),
            });
        }
        lenses
    }
}
