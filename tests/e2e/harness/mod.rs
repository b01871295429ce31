//! What every test is written with. Anything unexpected panics, which fails the test.

mod connection;
pub mod daemon;
pub mod editor;
mod fixture;
pub mod git;
mod output;
mod project;
pub mod shop;
mod watcher;

use std::time::Duration;

pub use editor::Editor;
pub use output::{Output, findings};
pub use project::{Project, peer, symlink};
pub use watcher::Watcher;

/// Only a failing test waits this long, so it can allow for a very busy machine.
const DEADLINE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);

pub const START: &str = "<!-- patties:manifest-start -->";
pub const END: &str = "<!-- patties:manifest-end -->";

/// The whole block, as it is written for `body`.
pub fn block(body: &str) -> String {
    format!(
        "{START}\n<!-- prettier-ignore-start -->\n{body}\n<!-- prettier-ignore-end -->\n\n{END}\n"
    )
}

/// The source of a page.
pub const PAGE: &str = "export default function Page() { return <main />; }\n";

/// The source of a tool. `prelude` runs at import, and `description` is an expression.
pub fn tool(name: &str, prelude: &str, description: &str) -> String {
    format!(
        "import {{ defineTool }} from 'patties/ai';\n\
         import {{ z }} from 'zod';\n\
         {prelude}\n\
         export default defineTool({{\n\
           name: '{name}',\n\
           description: {description},\n\
           input: z.object({{ id: z.string() }}),\n\
           handler: (): string => 'done',\n\
         }});\n"
    )
}

/// `AGENTSMAP_FUZZ` multiplies the cases of each random test.
pub fn cases(usual: u64) -> u64 {
    usual * std::env::var("AGENTSMAP_FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

/// The table row whose first cell is `name`.
pub fn row<'a>(manifest: &'a str, name: &str) -> Option<&'a str> {
    let first_cell = format!("| `{name}` |");
    manifest.lines().find(|line| line.starts_with(&first_cell))
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}
