//! make, just, Task, mise, poe and taskipy.

use agentsmap_text::tasks::Runner::{Just, Make};

use super::flags::Flags;
use super::operands::{self, Proof};
use super::site::Site;
use super::task_texts::Tool;
use super::tasks;
use crate::dead::Dead;

pub(super) fn check<'a>(
    site: &Site<'_, 'a>,
    tool: Tool,
    words: &[&'a str],
    dead: &mut Vec<Dead<'a>>,
) -> Option<()> {
    let (folder, switches) = match tool {
        Tool::Recipes(Make) => ("-C|--directory", "-s|-B|-k|-n|-j"),
        Tool::Task => ("-d|--dir", "-s|-v|-f|-w|-p|--force|--watch|--parallel"),
        Tool::Mise => ("-C|--cd", "-q|-f|--force"),
        Tool::Poe => ("-C|--directory", "-q|-v"),
        _ => ("", ""),
    };
    // Another file has other tasks.
    let other_file = "--file|--makefile|--justfile|--taskfile|-t|--global";
    if Flags::among(words, other_file).has(other_file)
        || tool == Tool::Recipes(Make) && words.contains(&"-f")
    {
        return None;
    }
    let is_setting = |word: &&str| {
        let is_jobs = word.len() > 2 && word.starts_with("-j");
        is_jobs || word.contains('=') && word.starts_with(char::is_alphabetic)
    };
    let words: Vec<&str> = words.iter().copied().filter(|it| !is_setting(it)).collect();
    let mut flags = Flags::default();
    let rest = flags.read(&words, folder, switches)?;
    if tool == Tool::Recipes(Make) {
        flags.pick(rest, folder);
    }
    let site = operands::follow(site, &flags, folder, dead)?;
    let plain: Vec<&str> = rest.iter().copied().take_while(|it| !it.starts_with('-')).collect();
    // make also builds a file from its source.
    let has_source = |name: &str| {
        let mut entries = site.folders.iter().flat_map(|it| it.entries(site.db));
        entries.any(|it| it.name.split_once('.').is_some_and(|it| it.0 == name && it.1 != "md"))
    };
    // "make sure that" and "just do it" are no commands, though a bare fence may hold them.
    let is_sentence = matches!(tool, Tool::Recipes(_) | Tool::Task)
        && plain.len() > 1
        && plain[..2].iter().all(|it| it.chars().all(char::is_alphabetic));
    let name = *plain.first().filter(|it| tool != Tool::Recipes(Make) || !has_source(it))?;
    let is_module = tool == Tool::Recipes(Just) && name.contains("::");
    dead.extend(tasks::check(&site, tool, name, Proof::absence_if(!is_sentence && !is_module)));
    dead.extend(operands::check_any(&Site { is_pinned: false, ..site }, rest));
    Some(())
}
