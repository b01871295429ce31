//! `where_to_add`.

use agentsmap_engine::Snapshot;
use agentsmap_protocol::Section;
use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::question::{Question, apps};
use crate::guidance::Guidance;
use crate::mcp::reply::Reply;
use crate::paths;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WhereToAdd {
    section: Option<Section>,
    /// A file, which need not exist
    path: Option<String>,
}

impl Question for WhereToAdd {
    const NAME: &str = "where_to_add";
    const DESCRIPTION: &str = "Where a new route, island, agent, tool, job, middleware or env var goes, and what it exports. With `path`, in any language: the guards that a file there needs, one to copy, and what else must change.";

    fn needs_app(&self) -> bool {
        self.path.is_none()
    }

    fn answer(self, db: &Snapshot) -> Result<Reply> {
        if let Some(path) = &self.path {
            ensure!(!path.is_empty(), "`path` is empty. Give a file, from the project's root.");
            let guidance = Guidance::at(db, &paths::real(&db.root().join(path)))?;
            let mut reply = Reply::new(guidance.text());
            reply.is_plain_from_source = true;
            return Ok(reply);
        }
        let mut rows = Vec::new();
        for (label, guide) in apps(db) {
            for (section, line) in guide.sections() {
                if self.section.is_none_or(|one| one == section) {
                    rows.push(format!("{label}{}: {line}", section.heading()));
                    rows.extend(guide.conventions(section));
                }
            }
        }
        if rows.is_empty() {
            return Ok(Reply::new("The framework has no such section."));
        }
        Ok(Reply::new(rows.join("\n")))
    }
}
