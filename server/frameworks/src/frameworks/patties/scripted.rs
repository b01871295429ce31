//! Agents, tools and jobs: the items whose modules a worker runs.

use std::collections::{BTreeMap, BTreeSet};

use agentsmap_code::lookup::{Lookup, Meaning};
use agentsmap_db::{File, Finding, Notes, Place, Remedy, project};
use agentsmap_protocol::evaluation::{Outcome, Task};
use agentsmap_protocol::{Agent, Code, Job, Method, Route, RouteKind, Section, Shape, Tool};
use agentsmap_syntax::ExprKind;
use agentsmap_text::wording;
use rustc_hash::FxHashSet;

use super::definitions::{Definition, List};
use super::files::scan;
use super::items::{no_default_export, report_duplicates};
use super::schedule;
use crate::Db;
use crate::evaluation::Status;

#[derive(Debug, Clone, PartialEq, Eq)]
struct Item<T> {
    facts: T,
    /// The file's name, which is what Patties knows it by.
    name: String,
    /// The definition's `name`, if it differs from the file's.
    misnomer: Option<String>,
    place: Place,
    findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct AgentFacts {
    model: Option<String>,
    tools: List,
    triggers: List,
}

/// Also gives the routes that the agents' triggers add to `file_routes`.
pub(super) fn agents_and_tools(
    db: &dyn Db,
    root: File,
    file_routes: &[Route],
    notes: &mut Notes,
) -> (Vec<Agent>, Vec<Tool>, Vec<Route>) {
    let tools = gather(db, root, Section::Tools, notes, |file| tool(db, root, file));
    let agents = gather(db, root, Section::Agents, notes, |file| agent(db, root, file));
    check_tool_lists(db, &agents, &tools, notes);
    let routes = trigger_routes(db, &agents, file_routes, notes);
    let describe = |agent: &&Item<AgentFacts>| Agent {
        name: agent.name.clone(),
        file: project::relative(db, agent.place.file).clone(),
        model: agent.facts.model.clone(),
        tools: agent.facts.tools.texts(),
        triggers: agent.facts.triggers.texts(),
    };
    (
        agents.iter().map(describe).collect(),
        tools.iter().map(|tool| tool.facts.clone()).collect(),
        routes,
    )
}

pub(super) fn jobs(db: &dyn Db, root: File, notes: &mut Notes) -> Vec<Job> {
    gather(db, root, Section::Jobs, notes, |file| job(db, root, file))
        .iter()
        .map(|job| job.facts.clone())
        .collect()
}

fn gather<'db, T>(
    db: &'db dyn Db,
    root: File,
    section: Section,
    notes: &mut Notes,
    read: impl Fn(File) -> &'db Item<T>,
) -> Vec<&'db Item<T>> {
    let mut items: Vec<_> = scan(db, root, section).iter().copied().map(read).collect();
    items.sort_by_key(|item| &item.name);
    for item in &items {
        notes.findings.extend_from_slice(&item.findings);
        notes.define(section, &item.name, item.place.clone());
    }
    report_duplicates(db, section, notes);
    items
}

#[salsa::tracked]
fn tool(db: &dyn Db, root: File, file: File) -> Item<Tool> {
    let lookup = Lookup::new(db, file);
    let definition = Definition::new(db, &lookup, root, file, Task::Tool);
    let handler =
        definition.written(&["handler"]).known().and_then(|handler| match lookup.follow(handler) {
            Meaning::Value(function) => Some((handler, function)),
            _ => None,
        });
    let output = handler.and_then(|(handler, value)| {
        let function =
            if let ExprKind::Function(function) = &value.expr.kind { Some(function) } else { None };
        let whole_tool = definition.object.clone().known().and_then(|object| object.doc);
        let docs = [
            handler.doc,
            value.doc,
            function.and_then(|function| function.doc.as_ref()),
            whole_tool,
        ];
        docs.into_iter()
            .flatten()
            .find_map(|doc| doc.returns.clone())
            .or_else(|| function?.returns.clone())
    });
    let facts = Tool {
        name: stem(db, file),
        file: project::relative(db, file).clone(),
        description: definition.text("description").0.known(),
        input: definition.evaluated("input").known().cloned(),
        output,
    };
    finish(db, &lookup, &definition, Section::Tools, facts, Vec::new())
}

#[salsa::tracked]
fn agent(db: &dyn Db, root: File, file: File) -> Item<AgentFacts> {
    let lookup = Lookup::new(db, file);
    let definition = Definition::new(db, &lookup, root, file, Task::Agent);
    let facts = AgentFacts {
        model: definition.text("model").0.known(),
        tools: definition.list("tools", &["tools"]),
        triggers: definition.list("triggers", &["triggers"]),
    };
    let not_text = |(key, code, example): (&str, Code, &str)| {
        let entries = definition.evaluated(key).known()?.as_array()?;
        let message = format!(
            "An entry of `{key}` is not a string. Write it as in `{key}: [\"{example}\"]`."
        );
        entries
            .contains(&false.into())
            .then(|| Finding::new(code, definition.place(&[key]), message))
    };
    let lists =
        [("tools", Code::UnknownTool, "find_order"), ("triggers", Code::BadTrigger, "POST /ask")];
    finish(
        db,
        &lookup,
        &definition,
        Section::Agents,
        facts,
        lists.into_iter().filter_map(not_text).collect(),
    )
}

#[salsa::tracked]
fn job(db: &dyn Db, root: File, file: File) -> Item<Job> {
    let lookup = Lookup::new(db, file);
    let definition = Definition::new(db, &lookup, root, file, Task::Job);
    let (cron, zone) = (definition.text("schedule"), definition.text("tz"));
    let findings = [schedule::check_cron(&cron.0, cron.1), schedule::check_zone(&zone.0, zone.1)];
    let facts = Job {
        name: stem(db, file),
        file: project::relative(db, file).clone(),
        schedule: cron.0.known(),
        tz: zone.0.known(),
    };
    finish(db, &lookup, &definition, Section::Jobs, facts, findings.into_iter().flatten().collect())
}

fn stem(db: &dyn Db, file: File) -> String {
    file.name(db).strip_suffix(".ts").unwrap_or_default().to_owned()
}

/// Adds the findings that all three kinds share.
fn finish<T>(
    db: &dyn Db,
    lookup: &Lookup<'_>,
    definition: &Definition<'_, '_>,
    section: Section,
    facts: T,
    mut findings: Vec<Finding>,
) -> Item<T> {
    let file = definition.home.file;
    let (name, noun) = (stem(db, file), section.noun());
    let (declared, place) = definition.text("name");
    let has_no_export = match definition.status {
        Status::Fresh(Outcome::NoDefaultExport) => true,
        Status::Fresh(Outcome::Value(_)) => false,
        _ => definition.object.is_absent(),
    };
    if has_no_export {
        findings = vec![no_default_export(file, &format!("the {noun} `{name}`"))];
    } else if declared.is_absent() {
        findings.push(Finding::new(
            Code::NameMismatch,
            place.clone(),
            format!("This {noun} has no `name`. Add `name: \"{name}\"`."),
        ));
    }
    let needed: &[(&str, &str)] = match section {
        _ if has_no_export => &[],
        Section::Tools => &[
            ("handler", "a function that answers a call"),
            ("input", "a Zod schema of its arguments"),
        ],
        Section::Agents => &[("model", "the name of a model")],
        _ => &[],
    };
    for (key, what) in needed {
        if definition.written(&[key]).is_absent() && definition.evaluated(key).known().is_none() {
            let message = format!("The {noun} `{name}` has no `{key}`. Add one: {what}.");
            findings.push(Finding::new(Code::MissingField, definition.home.clone(), message));
        }
    }
    let misnomer = declared.known().filter(|declared| *declared != name);
    if let Some(misnomer) = &misnomer {
        let message = format!(
            "The {noun} in {} is named `{misnomer}`, so the built server would crash at start. Name it `{name}`, or rename the file.",
            file.name(db)
        );
        findings.push(
            Finding::new(Code::NameMismatch, place.clone(), message)
                .with(Some(Remedy::replace(misnomer, &name))),
        );
    }
    findings.extend(definition.status.failure(db, file, Code::ModuleFailed, "failed to load"));
    // If Bun ran it, then what we could not parse is a gap in the grammar.
    let ran =
        definition.status.value().is_some() && !matches!(definition.status, Status::Edited(_));
    findings.extend(
        lookup
            .obstacles()
            .into_iter()
            .filter(|obstacle| !(ran && obstacle.code == Code::SyntaxError)),
    );
    Item { facts, name, misnomer, place: definition.home.clone(), findings }
}

fn check_tool_lists(
    db: &dyn Db,
    agents: &[&Item<AgentFacts>],
    tools: &[&Item<Tool>],
    notes: &mut Notes,
) {
    // A misnamed tool has its own finding, whichever of its names an agent uses.
    let names_of =
        |tool: &Item<Tool>| [Some(tool.name.clone()), tool.misnomer.clone()].into_iter().flatten();
    let known: BTreeSet<String> = tools.iter().flat_map(|tool| names_of(tool)).collect();
    let mut listed = BTreeSet::new();
    for entry in agents.iter().flat_map(|agent| &agent.facts.tools.entries) {
        listed.insert(entry.text.as_str());
        notes.refer(Section::Tools, &entry.text, entry.place.clone());
        if !known.contains(&entry.text) {
            let nearest =
                wording::nearest(&entry.text, tools.iter().map(|tool| tool.name.as_str()));
            let message = format!(
                "There is no tool `{}`, so the built server would crash at start. {}",
                entry.text,
                wording::suggest(nearest, "Add the tool, or take it off the list.")
            );
            let remedy = nearest.map(|nearest| Remedy::replace(&entry.text, nearest));
            notes.findings.push(
                Finding::new(Code::UnknownTool, entry.place.clone(), message)
                    .about(&entry.text)
                    .with(remedy),
            );
        }
    }
    if agents.iter().all(|agent| agent.facts.tools.is_complete) {
        for tool in
            tools.iter().filter(|tool| !names_of(tool).any(|name| listed.contains(name.as_str())))
        {
            let message = format!(
                "No agent lists `{}`. Add it to an agent's `tools`, or delete {}.",
                tool.name,
                tool.place.file.name(db)
            );
            notes.report(Code::UnusedTool, tool.place.clone(), message);
        }
    }
}

fn trigger_routes(
    db: &dyn Db,
    agents: &[&Item<AgentFacts>],
    file_routes: &[Route],
    notes: &mut Notes,
) -> Vec<Route> {
    // Patties registers agents in the order of their paths, and the last one takes a shared trigger.
    let mut agents = agents.to_vec();
    agents.sort_by_key(|agent| std::cmp::Reverse(project::relative(db, agent.place.file)));
    let mut owners: BTreeMap<(&str, Method), &str> = BTreeMap::new();
    let mut routes: Vec<Route> = Vec::new();
    let urls = agents
        .iter()
        .flat_map(|agent| &agent.facts.triggers.entries)
        .filter_map(|it| parse_trigger(&it.text));
    let shapes: FxHashSet<Shape<'_>> = urls.map(|(_, url)| Shape(url)).collect();
    let file_routes: Vec<&Route> =
        file_routes.iter().filter(|route| shapes.contains(&route.shape())).collect();
    for (agent, entry) in agents
        .iter()
        .flat_map(|agent| agent.facts.triggers.entries.iter().map(move |entry| (agent, entry)))
    {
        let Some((method, url)) = parse_trigger(&entry.text) else {
            notes.findings.push(bad_trigger(&entry.text, entry.place.clone()));
            continue;
        };
        let owner = *owners.entry((url, method)).or_insert(&agent.name);
        let rival = match file_routes.iter().find(|route| route.url == url) {
            Some(route) => Some(route.file.to_string()),
            None => (owner != agent.name).then(|| format!("The agent `{owner}`")),
        };
        if let Some(rival) = rival {
            let message = format!(
                "{rival} takes `{url}`, so Patties drops this trigger. Give it another path."
            );
            notes.report(Code::ShadowedTrigger, entry.place.clone(), message);
        } else if let Some(route) = routes
            .iter_mut()
            .find(|route| route.url == url && route.owner.as_ref() == Some(&agent.name))
        {
            route.methods = route.methods.take().map(|methods| {
                methods.into_iter().chain([method]).collect::<BTreeSet<_>>().into_iter().collect()
            });
        } else {
            let is_twin = |route: &&Route| route.url != url && route.shape() == Shape(url);
            if let Some(twin) = file_routes.iter().copied().chain(&routes).find(is_twin) {
                let message = format!(
                    "`{}` in {} matches the same requests, so only one of the two is served. Give this another path.",
                    twin.url, twin.file
                );
                notes.report(Code::ShadowedTrigger, entry.place.clone(), message);
            }
            notes.define(Section::Routes, url, entry.place.clone());
            let file = project::relative(db, agent.place.file).clone();
            let route = Route::new(file, url.to_owned(), Some(vec![method]), RouteKind::Agent);
            routes.push(Route { owner: Some(agent.name.clone()), ..route });
        }
    }
    routes
}

fn parse_trigger(trigger: &str) -> Option<(Method, &str)> {
    let (method, url) = trigger.split_once(char::is_whitespace)?;
    let method =
        Method::named(method).filter(|method| !matches!(method, Method::Options | Method::Head))?;
    Some((method, url.trim_start()))
        .filter(|(_, url)| url.starts_with('/') && !url.contains(char::is_whitespace))
}

fn bad_trigger(trigger: &str, place: Place) -> Finding {
    let repaired = trigger.trim().split_once(char::is_whitespace).map(|(method, url)| {
        format!("{} /{}", method.to_uppercase(), url.trim_start().trim_start_matches('/'))
    });
    let repaired = repaired.filter(|repaired| parse_trigger(repaired).is_some());
    let fix = wording::suggest(
        repaired.as_deref(),
        "Write GET, POST, PUT, DELETE or PATCH, a space and a path.",
    );
    let finding = Finding::new(
        Code::BadTrigger,
        place,
        format!("Patties would drop the trigger `{trigger}`. {fix}"),
    );
    finding.with(repaired.map(|repaired| Remedy::replace(trigger, &repaired)))
}
