//! Measures the rule on a real repository, for the figures in `docs/changes.md`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use agentsmap_index::is_code;

use super::{log, rule};
use crate::history::objects::Objects;
use crate::workspace::Disk;

const REPLAYED: usize = 3000;

#[test]
#[ignore = "it needs AGENTSMAP_REPLAY, the path of a clone"]
#[allow(clippy::print_stdout, reason = "the figures are its result")]
fn each_commit_is_predicted_from_earlier_ones() {
    let top = PathBuf::from(std::env::var_os("AGENTSMAP_REPLAY").expect("AGENTSMAP_REPLAY"));
    let mut objects = Objects::open(&top).expect("a repository");
    let head = objects.repository.head_id().expect("a commit").detach();
    let log = log::read(&mut objects, head, REPLAYED + log::MAX_COMMITS, &Disk, &|| {});
    let mut text_at = |tree, file: &str| Some(objects.text_at(tree, file)?.as_str().to_owned());
    let [mut commits, mut covered, mut predicted, mut right, mut hinted] = [0; 5];
    for (at, change) in log.iter().enumerate().take(REPLAYED) {
        let earlier = &log[at + 1..log.len().min(at + 1 + log::MAX_COMMITS)];
        let sources: Vec<_> = change.added.iter().filter(|it| is_code(rule::split(it).1)).collect();
        let evidence =
            sources.iter().flat_map(|path| rule::companions(earlier, path, &mut text_at));
        let files: BTreeSet<String> = evidence.map(|it| it.file).collect();
        let changed = files.iter().filter(|it| change.written.contains(it)).count();
        commits += usize::from(!sources.is_empty());
        covered += usize::from(!files.is_empty());
        hinted += usize::from(changed < files.len());
        (predicted, right) = (predicted + files.len(), right + changed);
    }
    assert!(commits > 0, "no commit of {} added a source file", top.display());
    println!(
        "commits={commits} covered={covered} predicted={predicted} right={right} hinted={hinted}"
    );
}
