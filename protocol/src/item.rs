//! The items of every section in one shape, for lists and trees.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{App, Method, RelativePath, Section};

/// What stands for a fact that could not be determined.
pub const UNKNOWN: &str = "see source";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Item<'a> {
    pub section: Section,
    /// A route's name is its URL.
    pub name: &'a str,
    /// Its main fact, such as a route's methods.
    pub detail: String,
    /// An env var has none.
    pub file: Option<&'a RelativePath>,
}

impl App {
    /// In the order of the manifest.
    pub fn items(&self) -> Vec<Item<'_>> {
        let mut items = Vec::new();
        let mut add = |section, name, detail: Option<String>, file| {
            items.push(Item {
                section,
                name,
                detail: detail.unwrap_or_else(|| UNKNOWN.to_owned()),
                file,
            });
        };
        for route in &self.routes {
            let methods = route
                .methods
                .as_ref()
                .map(|methods| join(methods.iter().copied().map(Method::as_str)));
            add(Section::Routes, route.url.as_str(), methods, Some(&route.file));
        }
        for island in &self.islands {
            let props = island
                .props
                .as_ref()
                .map(|props| join(props.iter().map(|prop| prop.name.as_str())));
            add(Section::Islands, &island.name, props, Some(&island.file));
        }
        for agent in &self.agents {
            add(Section::Agents, &agent.name, agent.model.clone(), Some(&agent.file));
        }
        for tool in &self.tools {
            add(Section::Tools, &tool.name, tool.description.clone(), Some(&tool.file));
        }
        for job in &self.jobs {
            add(Section::Jobs, &job.name, job.schedule.clone(), Some(&job.file));
        }
        for link in &self.middleware {
            add(
                Section::Middleware,
                link.name.as_deref().unwrap_or(UNKNOWN),
                link.summary.clone(),
                Some(&link.file),
            );
        }
        for variable in &self.env {
            add(Section::Env, &variable.name, variable.description.clone(), None);
        }
        for action in &self.actions {
            add(
                Section::Actions,
                &action.name,
                Some(action.summary.clone().unwrap_or_default()),
                Some(&action.file),
            );
        }
        items
    }
}

fn join<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.collect::<Vec<_>>().join(", ")
}
