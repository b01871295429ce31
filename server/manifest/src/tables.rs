//! One table for each section, and one row for each item.

use agentsmap_db::{project, settings};
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::{Db, Layout};
use agentsmap_protocol::{
    Action, Agent, App, EnvVar, Island, Job, Middleware, RelativePath, Route, RouteKind,
    SchemaStyle, Section, Tool, UNKNOWN,
};
use agentsmap_text::cell;

use crate::typescript;

/// More files than this in one cell help no reader.
const MAX_LISTED_FILES: usize = 5;

pub struct Tables<'db> {
    db: &'db dyn Db,
    app: AppId,
    facts: &'db App,
    layout: &'db Layout,
}

impl<'db> Tables<'db> {
    pub fn new(db: &'db dyn Db, app: AppId) -> Self {
        Self { db, app, facts: apps::facts(db, app), layout: apps::layout(db, app) }
    }

    /// Empty if the section has no item. No line ending at the end.
    pub fn table(&self, section: Section) -> String {
        let (headings, rows) =
            (self.shown(section, headings(section).to_vec()), self.rows(section, None));
        if rows.is_empty() {
            return String::new();
        }
        let mut table = format!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
        for row in rows {
            table += "\n|";
            for cell in self.shown(section, row) {
                table.extend([" ", &cell, if cell.is_empty() { "|" } else { " |" }]);
            }
        }
        table
    }

    /// The headings and cells of one item's row, for use outside a table.
    pub fn cells(&self, section: Section, name: &str) -> Option<Vec<(&'static str, String)>> {
        let cells = self.rows(section, Some(name)).into_iter().next()?;
        let cells = cells.into_iter().map(|cell| cell.replace("\\|", "|"));
        Some(self.shown(section, headings(section).iter().copied().zip(cells).collect()))
    }

    /// Those of a row's parts whose columns the framework has.
    fn shown<T>(&self, section: Section, mut parts: Vec<T>) -> Vec<T> {
        let mut headings = headings(section).iter();
        parts.retain(|_| {
            headings.next().is_some_and(|heading| !self.layout.omitted_columns.contains(heading))
        });
        parts
    }

    fn rows(&self, section: Section, only: Option<&str>) -> Vec<Vec<String>> {
        let facts = self.facts;
        match section {
            Section::Routes => rows(&facts.routes, only, |it| &it.url, |it| self.route(it)),
            Section::Islands => rows(&facts.islands, only, |it| &it.name, |it| self.island(it)),
            Section::Agents => rows(&facts.agents, only, |it| &it.name, |it| self.agent(it)),
            Section::Tools => rows(&facts.tools, only, |it| &it.name, |it| self.tool(it)),
            Section::Jobs => rows(&facts.jobs, only, |it| &it.name, |it| self.job(it)),
            Section::Middleware => rows(
                &facts.middleware,
                only,
                |it| it.name.as_deref().unwrap_or_default(),
                |it| self.middleware(it),
            ),
            Section::Actions => rows(&facts.actions, only, |it| &it.name, |it| self.action(it)),
            Section::Env => rows(&facts.env, only, |it| &it.name, |it| self.variable(it)),
        }
    }

    fn route(&self, route: &Route) -> [String; 2] {
        let owner = route.owner.as_deref().map(cell::code).unwrap_or_default();
        let first = match route.kind {
            RouteKind::Agent => format!("{} (agent {owner})", cell::code(&route.url)),
            RouteKind::Plugin => {
                format!("{} (plugin {owner}, {})", cell::code(&route.url), self.file(&route.file))
            }
            RouteKind::Page | RouteKind::Api => {
                self.named(Section::Routes, &route.url, &route.file)
            }
        };
        [first, list(route.methods.as_deref(), ToString::to_string)]
    }

    fn island(&self, island: &Island) -> [String; 4] {
        let props = list(island.props.as_deref(), |prop| {
            let name =
                format!("{}{}", typescript::key(&prop.name), if prop.optional { "?" } else { "" });
            prop.r#type.as_ref().map_or_else(
                || format!("{} ({UNKNOWN})", cell::code(&name)),
                |text| cell::code(&format!("{name}: {text}")),
            )
        });
        [
            self.named(Section::Islands, &island.name, &island.file),
            props,
            or_unknown(island.hydration.as_deref(), cell::code),
            self.files(&island.used_by),
        ]
    }

    fn agent(&self, agent: &Agent) -> [String; 4] {
        let is_served = |trigger: &str| {
            let url = trigger.split_whitespace().nth(1).unwrap_or_default();
            let routes = &self.facts.routes
                [self.facts.routes.partition_point(|route| route.url.as_str() < url)..];
            let on_url = routes.iter().take_while(|route| route.url == url);
            let mut own =
                on_url.filter(|route| route.kind == RouteKind::Agent && route.file == agent.file);
            let words: Vec<&str> = trigger.split_whitespace().collect();
            own.any(|route| {
                route.methods.iter().flatten().any(|method| words == [method.as_str(), &route.url])
            })
        };
        let trigger = |trigger: &String| {
            cell::code(trigger) + if is_served(trigger) { "" } else { " (not served)" }
        };
        [
            self.named(Section::Agents, &agent.name, &agent.file),
            or_unknown(agent.model.as_deref(), cell::code),
            list(agent.tools.as_deref(), |tool| cell::code(tool)),
            list(agent.triggers.as_deref(), trigger),
        ]
    }

    fn tool(&self, tool: &Tool) -> [String; 4] {
        let input = or_unknown(tool.input.as_ref(), |schema| {
            match settings::settings(self.db, self.app.root).schema_style {
                SchemaStyle::JsonSchema => cell::json(&schema.to_string()),
                SchemaStyle::Typescript => cell::json(&typescript::of_schema(schema)),
            }
        });
        let output = |output: &str| {
            if typescript::looks_like_type(output) {
                cell::code(output)
            } else {
                cell::text(output)
            }
        };
        [
            self.named(Section::Tools, &tool.name, &tool.file),
            or_unknown(tool.description.as_deref(), cell::text),
            input,
            or_unknown(tool.output.as_deref(), output),
        ]
    }

    fn job(&self, job: &Job) -> [String; 3] {
        let name = self.named(Section::Jobs, &job.name, &job.file);
        [
            name,
            or_unknown(job.schedule.as_deref(), cell::code),
            or_unknown(job.tz.as_deref(), cell::text),
        ]
    }

    fn middleware(&self, link: &Middleware) -> [String; 3] {
        let first = match (&link.name, &link.plugin) {
            (Some(name), None) => self.named(Section::Middleware, name, &link.file),
            (name, plugin) => {
                let plugin = plugin
                    .as_deref()
                    .map(|plugin| format!("plugin {}, ", cell::code(plugin)))
                    .unwrap_or_default();
                format!(
                    "{} ({plugin}{})",
                    or_unknown(name.as_deref(), cell::code),
                    self.file(&link.file)
                )
            }
        };
        let paths = match link.matcher.as_deref() {
            Some([]) => "every request".to_owned(),
            patterns => list(patterns, |pattern| cell::code(pattern)),
        };
        [first, or_unknown(link.summary.as_deref(), cell::text), paths]
    }

    fn action(&self, action: &Action) -> [String; 2] {
        [
            self.named(Section::Actions, &action.name, &action.file),
            action.summary.as_deref().map(cell::text).unwrap_or_default(),
        ]
    }

    fn variable(&self, variable: &EnvVar) -> [String; 4] {
        let need = or_unknown(variable.required, |required| {
            if required { "required" } else { "optional" }.to_owned()
        });
        let secret = if variable.secret == Some(true) { ", secret" } else { "" };
        [
            cell::code(&variable.name),
            need + secret,
            or_unknown(variable.description.as_deref(), cell::text),
            self.files(&variable.used_by),
        ]
    }

    /// The name, with the file unless the section's opening line implies it.
    fn named(&self, section: Section, name: &str, file: &RelativePath) -> String {
        let file = self.in_app(file);
        if self.app.framework().implies(self.db, self.app.root, section, name, file.as_str()) {
            cell::code(name)
        } else {
            format!("{} ({})", cell::code(name), cell::code(file.as_str()))
        }
    }

    fn files(&self, files: &[RelativePath]) -> String {
        let listed = files.iter().take(MAX_LISTED_FILES).map(|file| self.file(file));
        listed
            .chain((files.len() > MAX_LISTED_FILES).then(|| "and others".to_owned()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn file(&self, file: &RelativePath) -> String {
        cell::code(self.in_app(file).as_str())
    }

    /// An app's manifest is the same wherever the project's root is.
    fn in_app(&self, file: &RelativePath) -> RelativePath {
        match self.facts.root.as_str() {
            "." => file.clone(),
            _ => RelativePath::between(
                self.app.root.path(self.db),
                &file.under(project::root(self.db)),
            ),
        }
    }
}

fn headings(section: Section) -> &'static [&'static str] {
    match section {
        Section::Routes => &["URL", "Methods"],
        Section::Islands => &["Island", "Props", "Hydrates", "Used by"],
        Section::Agents => &["Agent", "Model", "Tools", "Triggers"],
        Section::Tools => &["Tool", "Does", "Input", "Returns"],
        Section::Jobs => &["Job", "Schedule", "Zone"],
        Section::Middleware => &["Middleware", "Does", "Runs on"],
        Section::Env => &["Variable", "Is", "Configures", "Read by"],
        Section::Actions => &["Action", "Does"],
    }
}

fn rows<T, const N: usize>(
    items: &[T],
    only: Option<&str>,
    name: fn(&T) -> &str,
    row: impl Fn(&T) -> [String; N],
) -> Vec<Vec<String>> {
    let wanted = items.iter().filter(|item| only.is_none_or(|only| only == name(item)));
    wanted.map(|item| row(item).into()).collect()
}

fn or_unknown<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| UNKNOWN.to_owned(), show)
}

fn list<T>(items: Option<&[T]>, show: impl Fn(&T) -> String) -> String {
    or_unknown(items, |items| {
        if items.is_empty() {
            "none".to_owned()
        } else {
            items.iter().map(show).collect::<Vec<_>>().join(", ")
        }
    })
}
