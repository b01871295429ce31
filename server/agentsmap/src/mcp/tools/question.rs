//! What a tool is, and the parts of an answer that several tools share.

use agentsmap_analysis::{Database, Guide};
use agentsmap_engine::Snapshot;
use anyhow::Result;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::items;
use crate::mcp::reply::Reply;

/// A tool, as its arguments. Their doc comments are what a model reads.
pub trait Question: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const DESCRIPTION: &str;

    fn needs_app(&self) -> bool {
        true
    }

    fn answer(self, db: &Snapshot) -> Result<Reply>;
}

/// Returns each app with the prefix for lines about it: its folder, unless it is at the root.
pub fn apps(db: &Database) -> Vec<(String, Guide<'_>)> {
    db.guides().into_iter().map(|guide| (items::label(guide), guide)).collect()
}

/// Keeps the rows that hold `filter`, in any case.
pub fn narrow(rows: &mut Vec<String>, filter: Option<&str>) {
    if let Some(filter) = filter.map(str::to_lowercase) {
        rows.retain(|row| row.to_lowercase().contains(&filter));
    }
}
