//! The text of a section's conventions: a table of rules, and the exceptions.

use agentsmap_code::line_comment;
use agentsmap_db::File;
use agentsmap_frameworks::Db;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::conventions::{Conventions, Form, Habit, Rule, SECTIONS};
use agentsmap_protocol::Section;
use agentsmap_text::cell;

use crate::tables::markdown;
use crate::targets::{section_file, targets};
use crate::{exceptions, written};

const COPY: &str = "Copy";
/// A larger table keeps the rules that cover the most handlers. `guide` gives any of them.
const MAX_RULES: usize = 8;
/// What is left of the table if the block has room for little else.
const FEWEST_RULES: usize = 3;

/// The table and the exceptions, as paragraphs. There are none if the app has no convention here.
pub fn paragraphs(db: &dyn Db, app: AppId, section: Section) -> Vec<String> {
    let conventions = of(db, app.root, app, section);
    let rules = widest(&conventions.rules, MAX_RULES);
    let table = table(db, app, section, &rules).into_iter();
    // "The others" and "none of these" are true only beside every rule.
    match rules.len() == conventions.rules.len() {
        true => {
            let rest = exceptions::paragraphs(section, conventions);
            table.chain(minorities(&conventions.minorities)).chain(rest).collect()
        }
        false => table.chain([exceptions::command(section)]).collect(),
    }
}

/// The widest rules alone.
pub(crate) fn briefly(db: &dyn Db, app: AppId, section: Section) -> Option<String> {
    table(db, app, section, &widest(&of(db, app.root, app, section).rules, FEWEST_RULES))
}

/// At most `count` rules of so many folders each, in their own order.
fn widest(all: &[Rule], count: usize) -> Vec<Rule> {
    // Whoever edits a file sees its rule, so that rule is worth stating only if there is no other.
    let is_file = |it: &String| line_comment(it).is_some();
    let has_folders =
        all.iter().any(|rule| !rule.is_of_one_file && !rule.folders.iter().all(is_file));
    let cut = |rule: &Rule| {
        let folders =
            rule.folders.iter().filter(|it| !has_folders || !rule.is_of_one_file && !is_file(it));
        Rule { folders: folders.take(count).cloned().collect(), ..rule.clone() }
    };
    let mut rules: Vec<Rule> = all.iter().map(cut).filter(|it| !it.folders.is_empty()).collect();
    while rules.len() > count {
        let narrowest = (0..rules.len()).rev().min_by_key(|it| rules[*it].size);
        rules.remove(narrowest.unwrap_or_default());
    }
    rules
}

/// The conventions without their findings, whose places move with most edits.
#[salsa::tracked]
fn of(db: &dyn Db, _root: File, app: AppId, section: Section) -> Conventions {
    apps::conventions(db, app, section).conventions.clone()
}

fn table(db: &dyn Db, app: AppId, section: Section, rules: &[Rule]) -> Option<String> {
    let named = (!rules.is_empty()).then(|| files_to_copy(db, app.root, app))?;
    let codes = |names: &mut dyn Iterator<Item = &String>| {
        names.map(|it| cell::code(it)).collect::<Vec<_>>().join(", ")
    };
    let row = |rule: &Rule| {
        let mut homes: Vec<&String> = Vec::new();
        for Habit { home, .. } in &rule.habits {
            homes.extend((!home.is_empty() && !homes.contains(&home)).then_some(home));
        }
        let example = rule.examples.iter().find(|it| named.contains(it)).or(rule.examples.first());
        vec![
            codes(&mut rule.folders.iter()),
            habits(&rule.habits),
            codes(&mut homes.into_iter()),
            codes(&mut example.into_iter()),
        ]
    };
    let subject = match section {
        Section::Actions => "Most actions in",
        Section::Procedures => "Most procedures in",
        _ => "Most handlers in",
    };
    Some(markdown(&[subject, "Convention", "Defined in", COPY], rules.iter().map(row)))
}

/// The habits as a clause whose subject is the handlers, as in "are wrapped in `withShop`".
pub fn habits(habits: &[Habit]) -> String {
    let named = |habit: &Habit| {
        let options: Vec<String> = habit.options.iter().map(|key| cell::code(key)).collect();
        let options = (!options.is_empty()).then(|| format!(" (options: {})", options.join(", ")));
        let kin = if habit.has_kin { " or a check like it" } else { "" };
        cell::code(&habit.name) + &options.unwrap_or_default() + kin
    };
    let clause = |form: Form| {
        let names: Vec<String> = habits.iter().filter(|it| it.form == form).map(named).collect();
        let link = if form.wraps() { " around " } else { ", then " };
        (!names.is_empty()).then(|| format!("{} {}", form.verb(), names.join(link)))
    };
    let clauses = Form::ALL.into_iter().filter_map(clause);
    clauses.collect::<Vec<_>>().join(", and ")
}

fn minorities(habits: &[Habit]) -> Option<String> {
    let named =
        |habit: &Habit| format!("{} ({})", cell::code(&habit.name), cell::code(&habit.home));
    let names: Vec<String> = habits.iter().map(named).collect();
    (!names.is_empty()).then(|| format!("Some others use {}.", names.join(", ")))
}

/// The files that the block names as examples now. One stays for as long as it is a good example,
/// so that a new route does not change the block.
#[salsa::tracked]
fn files_to_copy(db: &dyn Db, root: File, app: AppId) -> Vec<String> {
    let layout = apps::layout(db, app);
    let target = targets(db, root, layout.markers, layout.targets.as_ref()).into_iter().next();
    let names = target.into_iter().chain(SECTIONS.map(section_file));
    let files = names.map(|name| File::behind(db, &root.path(db).join(name)));
    let rows = files.flat_map(|file| written::rows(db, file, layout.markers).values());
    let cells = rows.flat_map(|row| &row.cells).filter(|(heading, _)| heading == COPY);
    cells.filter_map(|(_, text)| cell::leading_code(text)).collect()
}
