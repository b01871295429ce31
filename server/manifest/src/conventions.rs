//! The text of a section's conventions: a table of rules, and the exceptions.

use agentsmap_db::File;
use agentsmap_frameworks::Db;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::conventions::{
    Conventions, Exception, Exceptions, Form, Habit, Reason, Rule, SECTIONS,
};
use agentsmap_protocol::Section;
use agentsmap_text::cell;

use crate::tables::markdown;
use crate::targets::{section_file, targets};
use crate::written;

const COPY: &str = "Copy";
/// A longer list of exceptions is shortened, since few would read it and many commits would change it.
const FEW_EXCEPTIONS: usize = 30;
const MAX_EXCEPTIONS: usize = 50;
/// What is left of the table if the block has room for little else.
const FEWEST_RULES: usize = 6;

/// The table and the exceptions, as paragraphs. There are none if the app has no convention here.
pub fn paragraphs(db: &dyn Db, app: AppId, section: Section) -> Vec<String> {
    let conventions = of(db, app.root, app, section);
    let exceptions = conventions.exceptions.iter().map(|it| exceptions(section, conventions, it));
    table(db, app, section, &conventions.rules)
        .into_iter()
        .chain(minorities(&conventions.minorities))
        .chain(exceptions)
        .collect()
}

/// The first rules alone.
pub(crate) fn briefly(db: &dyn Db, app: AppId, section: Section) -> Option<String> {
    let cut = |rule: &Rule| Rule {
        folders: rule.folders.iter().take(FEWEST_RULES).cloned().collect(),
        ..rule.clone()
    };
    let rules: Vec<Rule> =
        of(db, app.root, app, section).rules.iter().take(FEWEST_RULES).map(cut).collect();
    table(db, app, section, &rules)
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

fn exceptions(
    section: Section,
    conventions: &Conventions,
    Exceptions { reason, items }: &Exceptions,
) -> String {
    let habits =
        || conventions.rules.iter().flat_map(|rule| &rule.habits).chain(&conventions.minorities);
    let label = match reason {
        Reason::NoHabit => {
            match habits().next().filter(|first| habits().all(|it| it.name == first.name)) {
                Some(only) => format!("Without {}", cell::code(&only.name)),
                None => "With none of these".to_owned(),
            }
        }
        Reason::Option { habit, key, value } => {
            format!("With {} for {}", cell::code(&format!("{key}: {value}")), cell::code(habit))
        }
        Reason::Unread => "Not known, since their code could not be followed".to_owned(),
    };
    let label = if conventions.is_local { format!("{label}, in these folders") } else { label };
    match shortened(items) {
        Some(list) => format!("{label}: {list}."),
        None if *reason == Reason::NoHabit => {
            format!(
                "{label}: too many to name here. See `agentsmap list {} --without <name>`.",
                section.key()
            )
        }
        None => format!("{label}: too many to name here."),
    }
}

/// The items by name. If they are too many, those that share the start of a URL become one entry,
/// the largest group first.
fn shortened(items: &[Exception]) -> Option<String> {
    let start = |item: &Exception| {
        let end = item.name.match_indices('/').nth(2).map_or(item.name.len(), |it| it.0);
        item.name[..end].to_owned()
    };
    let mut items: Vec<&Exception> = items.iter().collect();
    items.sort_by_cached_key(|item| start(item));
    let groups: Vec<&[&Exception]> = items.chunk_by(|a, b| start(a) == start(b)).collect();
    let entries = |largest: usize| {
        groups.iter().map(|it| if it.len() > largest { 1 } else { it.len() }).sum::<usize>()
    };
    let mut sizes = [usize::MAX, 8, 3].into_iter();
    let largest = sizes
        .find(|it| entries(*it) <= FEW_EXCEPTIONS)
        .or((entries(1) <= MAX_EXCEPTIONS).then_some(1))?;
    let name = |item: &&Exception| {
        let mut methods: Vec<&str> = item.methods.iter().map(|method| method.as_str()).collect();
        // Two servers of one program may have the same route.
        methods.dedup();
        cell::code(format!("{} {}", methods.join(", "), item.name).trim_start())
    };
    let names = groups.iter().flat_map(|group| match group.len() > largest {
        true => vec![format!("some under {}", cell::code(&start(group[0])))],
        false => group.iter().map(name).collect(),
    });
    Some(names.collect::<Vec<_>>().join(", "))
}
