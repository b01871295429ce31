//! Where routes that are declared in code are, for a summary. No file tree shows that.

use std::collections::BTreeMap;

use agentsmap_frameworks::Db;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::Section;
use agentsmap_text::cell;

use crate::cells::Cells;
use crate::tables::markdown;

const MAX_ROWS: usize = 20;

/// A row for each file, or for each folder if there are many, with the start that its URLs share.
pub(crate) fn table(db: &dyn Db, app: AppId) -> String {
    let cells = Cells { db, app, section: Section::Routes };
    let routes = apps::facts(db, app).routes.iter().filter(|_| app.framework().is_server());
    let places: Vec<(String, &str)> =
        routes.map(|it| (cells.in_app(&it.file).to_string(), it.url.as_str())).collect();
    let deepest = places.iter().map(|(path, _)| path.split('/').count()).max().unwrap_or(0);
    let grouped = (1..=deepest).rev().map(|depth| {
        let mut groups = BTreeMap::<String, Vec<&str>>::new();
        for (path, url) in &places {
            groups.entry(path.split_inclusive('/').take(depth).collect()).or_default().push(url);
        }
        groups
    });
    let mut rows: Vec<Vec<String>> = grouped
        .filter(|groups| groups.len() <= MAX_ROWS)
        .take(1)
        .flatten()
        .map(|(place, urls)| vec![starts(&urls), cell::code(&place)])
        .collect();
    rows.sort();
    markdown(&["URLs from", "Declared in"], rows)
}

/// The segments that all of `urls` start with, or else their first segments.
fn starts(urls: &[&str]) -> String {
    const MAX_STARTS: usize = 12;
    let first: Vec<&str> = urls[0].split('/').collect();
    let shared =
        urls.iter().map(|url| url.split('/').zip(&first).take_while(|(a, b)| a == *b).count());
    let length = shared.min().unwrap_or(0).max(2);
    let mut starts: Vec<String> = urls
        .iter()
        .map(|url| cell::code(&url.split('/').take(length).collect::<Vec<_>>().join("/")))
        .collect();
    starts.dedup();
    let others = (starts.len() > MAX_STARTS).then(|| "and others".to_owned());
    starts.into_iter().take(MAX_STARTS).chain(others).collect::<Vec<_>>().join(", ")
}
