//! Patties' own generator of a block, as the source of the config sets it up.

use agentsmap_db::File;

use super::config::{self, CONFIGS};
use crate::{Db, Generator};

/// It searches the text, so that it also has an answer for a config that may not run.
pub(super) fn generator(db: &dyn Db, root: File) -> Generator {
    let file = config::file(db, root);
    let text = file.and_then(|file| file.text(db)).unwrap_or_default();
    let code = text.lines().filter(|line| !line.trim_start().starts_with(['*', '/']));
    let has = |word: &str| code.clone().any(|line| line.contains(word));
    let strings = code.clone().flat_map(|line| line.split(['"', '\'', '`']));
    let is_replaced = has("withAgentsmap(") || has("withAgentsmap as ");
    Generator {
        name: "Patties' built-in generator",
        occasion: "at each `patties dev` and `patties build`",
        fix: (!is_replaced)
            .then_some("wrap the config in `withAgentsmap` from \"agentsmap/patties\""),
        config: file.unwrap_or_else(|| root.child(db, CONFIGS[0])).path(db).to_path_buf(),
        setting: "agentsMd.path",
        possible_targets: has("agentsMd").then(|| strings.map(str::to_owned).collect()),
        default_target: "CLAUDE.md",
    }
}
