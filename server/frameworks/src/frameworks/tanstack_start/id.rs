//! A route's ID, which its file's path spells, and the URL that the ID stands for.

use std::sync::LazyLock;

use regex::{Captures, Regex};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id {
    /// They keep their brackets, which make what is inside them plain text. The root has none.
    names: Vec<String>,
    is_index: bool,
}

impl Id {
    /// `stem` is the path below the routes' folder, without its extension and without `.lazy`.
    pub fn of_file(stem: &str) -> Self {
        let mut is_escaped = false;
        let names = stem.split(|letter| {
            is_escaped = letter == '[' || is_escaped && letter != ']';
            letter == '/' || letter == '.' && !is_escaped
        });
        let mut names: Vec<String> = names.filter(|it| !it.is_empty()).map(str::to_owned).collect();
        names.pop_if(|it| it == "route" || it == "__root");
        let is_index = names.pop_if(|it| it == "index").is_some();
        Self { names, is_index }
    }

    /// `text` is what `createFileRoute` is given, which the generator keeps up to date.
    pub fn of_text(text: &str) -> Self {
        let names = text.split('/').filter(|it| !it.is_empty()).map(str::to_owned).collect();
        Self { names, is_index: text.ends_with('/') }
    }

    pub fn is_below(&self, other: &Self) -> bool {
        !other.is_index && self != other && self.names.starts_with(&other.names)
    }

    pub fn depth(&self) -> usize {
        self.names.len()
    }

    /// The URL without its first slash. `None` for the root route and for a layout that has no path.
    pub fn path(&self) -> Option<String> {
        let is_pathless =
            |name: &&String| name.starts_with('_') || name.starts_with('(') && name.ends_with(')');
        if !self.is_index && self.names.last().is_none_or(|it| is_pathless(&it)) {
            return None;
        }
        let segments: Vec<_> =
            self.names.iter().filter(|it| !is_pathless(it)).map(|it| segment(it)).collect();
        Some(segments.join("/"))
    }
}

/// `$id` is a parameter, `{-$id}` an optional one and `$` the rest. A final `_` only leaves a parent.
fn segment(name: &str) -> String {
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{(?<optional>-)?\$(?<inner>[^}]*)\}|^\$(?<whole>.*)").expect("it is valid")
    });
    let name = name.strip_suffix('_').unwrap_or(name);
    let replaced = PARAMETER.replace_all(name, |it: &Captures<'_>| {
        match it.name("inner").or(it.name("whole")).map_or("", |it| it.as_str()) {
            "" => "*?".to_owned(),
            name => format!(":{name}{}", it.name("optional").map_or("", |_| "?")),
        }
    });
    replaced.replace(['[', ']'], "")
}
