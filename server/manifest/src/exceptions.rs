//! The handlers that differ from their conventions. A list is whole, or is left to a command.

use agentsmap_frameworks::conventions::{Conventions, Exception, Exceptions, Reason};
use agentsmap_protocol::{Route, Section};
use agentsmap_text::cell;

/// Few would read a longer list, and many commits would change it.
const MAX_ITEMS: usize = 10;

pub(crate) fn paragraphs(section: Section, conventions: &Conventions) -> Vec<String> {
    let is_option = |it: &&Exceptions| matches!(it.reason, Reason::Option { .. });
    let (mut options, without): (Vec<_>, Vec<_>) =
        conventions.exceptions.iter().partition(is_option);
    // One rare flag is a way round the habit. Among several, we cannot tell which that is.
    if options.len() > 1 || options.iter().any(|it| it.items.len() > MAX_ITEMS) {
        options.clear();
    }
    let sentence = |it: &Exceptions| sentence(conventions, it);
    if without.iter().map(|it| it.items.len()).sum::<usize>() <= MAX_ITEMS {
        let mut all = [without, options].concat();
        all.sort_by_key(|it| &it.reason);
        return all.into_iter().map(sentence).collect();
    }
    vec![command(section)]
}

pub(crate) fn command(section: Section) -> String {
    format!("For the exceptions, run `agentsmap list {} --without <name>`.", section.key())
}

fn sentence(conventions: &Conventions, Exceptions { reason, items }: &Exceptions) -> String {
    let habits =
        || conventions.rules.iter().flat_map(|rule| &rule.habits).chain(&conventions.minorities);
    let mut label = match reason {
        Reason::NoHabit => {
            match habits().next().filter(|first| habits().all(|it| it.name == first.name)) {
                Some(only) if !only.has_kin => format!("Without {}", cell::code(&only.name)),
                _ => "With none of these".to_owned(),
            }
        }
        Reason::Option { habit, key, value } => {
            format!("With {} for {}", cell::code(&format!("{key}: {value}")), cell::code(habit))
        }
        Reason::Unread => "Not known, since their code could not be followed".to_owned(),
    };
    if conventions.is_local {
        label += ", in these folders";
    }
    let has_base = items.iter().all(|it| it.name.starts_with(Route::UNKNOWN_PART));
    if has_base {
        label += ", below the base path";
    }
    let name = |item: &Exception| {
        let mut methods: Vec<&str> = item.methods.iter().map(|method| method.as_str()).collect();
        // Two servers of one program may have the same route.
        methods.dedup();
        let name = item.name.strip_prefix(Route::UNKNOWN_PART).filter(|_| has_base);
        cell::code(format!("{} {}", methods.join(", "), name.unwrap_or(&item.name)).trim_start())
    };
    format!("{label}: {}.", items.iter().map(name).collect::<Vec<_>>().join(", "))
}
