//! From the patterns of `path` and `re_path` to our URLs.

use agentsmap_protocol::Route;
use agentsmap_python::machine::Text;
use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, Group, GroupKind, RepetitionKind};

/// A pattern with more optional parts than give this many URLs is unknown.
const MAX_URLS: usize = 16;

/// The patterns on the way to a view.
#[derive(Clone)]
pub(super) struct Prefix {
    /// The URLs so far, without their first slash. There is at least one.
    pub forms: Vec<String>,
    /// The patterns as they are written, joined.
    pub written: Text,
    pub is_conditional: bool,
    pub is_doubted: bool,
    pub depth: usize,
}

impl Default for Prefix {
    fn default() -> Self {
        let (forms, written) = (vec![String::new()], Text::default());
        Self { forms, written, is_conditional: false, is_doubted: false, depth: 0 }
    }
}

impl Prefix {
    pub fn then(&self, pattern: &Text, is_regex: bool) -> Self {
        let read = if is_regex { Spelling::of_regex } else { Spelling::of_route };
        let own = read(&pattern.text).forms;
        let own: Vec<String> =
            own.iter().map(|it| it.replace(Text::GAP, Route::UNKNOWN_PART)).collect();
        let mut next = Self { forms: joined(&self.forms, &own), ..self.clone() };
        next.written.push(pattern);
        next
    }

    pub fn under(&self, is_conditional: bool) -> Self {
        Self { is_conditional: self.is_conditional || is_conditional, ..self.clone() }
    }
}

/// What one pattern adds to a URL. Django joins these with no slash between them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Spelling {
    /// A regex with optional parts has several.
    pub forms: Vec<String>,
    /// It also matches paths that no form shows, since it lacks a `$` or its last slash is optional.
    pub is_loose: bool,
}

impl Spelling {
    pub fn of_route(route: &str) -> Self {
        let (mut url, mut left) = (String::new(), route);
        while let Some((before, (hole, after))) =
            left.split_once('<').and_then(|(before, rest)| Some((before, rest.split_once('>')?)))
        {
            url += before;
            url += &match hole.split_once(':') {
                Some(("path", _)) => "*".to_owned(),
                Some((_, name)) => format!(":{name}"),
                None => format!(":{hole}"),
            };
            left = after;
        }
        Self { forms: vec![url + left], is_loose: false }
    }

    pub fn of_regex(regex: &str) -> Self {
        let regex = regex.replace(r"\Z", "$");
        let closed = regex.strip_suffix("/?$").map(|it| format!("{it}$"));
        let tree = Parser::new().parse(closed.as_ref().unwrap_or(&regex)).ok();
        let forms = tree.and_then(|it| forms(&it));
        Self {
            forms: forms.unwrap_or_else(|| vec![Route::UNKNOWN_PART.to_owned()]),
            is_loose: closed.is_some() || !regex.ends_with('$'),
        }
    }
}

/// Each of `starts`, followed by each of `ends`.
fn joined(starts: &[String], ends: &[String]) -> Vec<String> {
    if starts.len() * ends.len() > MAX_URLS {
        return vec![Route::UNKNOWN_PART.to_owned()];
    }
    starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}"))).collect()
}

fn forms(tree: &Ast) -> Option<Vec<String>> {
    let one = |text: &str| Some(vec![text.to_owned()]);
    match tree {
        Ast::Empty(_) | Ast::Assertion(_) | Ast::Flags(_) => one(""),
        Ast::Literal(literal) => one(&literal.c.to_string()),
        // People write `robots.txt` and leave the dot bare.
        Ast::Dot(_) => one("."),
        Ast::Concat(parts) => parts
            .asts
            .iter()
            .try_fold(vec![String::new()], |all, it| Some(joined(&all, &forms(it)?))),
        Ast::Alternation(choices) => {
            choices.asts.iter().map(forms).collect::<Option<Vec<_>>>().map(|it| it.concat())
        }
        Ast::Group(group) => of_group(group),
        Ast::Repetition(it) if it.op.kind == RepetitionKind::ZeroOrOne => {
            Some([vec![String::new()], forms(&it.ast)?].concat())
        }
        Ast::Repetition(_) => one(rest(tree)?),
        _ => None,
    }
}

fn of_group(group: &Group) -> Option<Vec<String>> {
    let hole =
        |name: &str| vec![rest(&group.ast).map_or_else(|| format!(":{name}"), str::to_owned)];
    match &group.kind {
        GroupKind::CaptureName { name, .. } => Some(hole(&name.name)),
        GroupKind::CaptureIndex(index) => {
            forms(&group.ast).or_else(|| Some(hole(&format!("arg{index}"))))
        }
        GroupKind::NonCapturing(_) => forms(&group.ast),
    }
}

/// How we write `.*` and `.+`.
fn rest(tree: &Ast) -> Option<&'static str> {
    let Ast::Repetition(repetition) = tree else { return None };
    match (&*repetition.ast, &repetition.op.kind) {
        (Ast::Dot(_), RepetitionKind::ZeroOrMore) => Some("*?"),
        (Ast::Dot(_), RepetitionKind::OneOrMore) => Some("*"),
        _ => None,
    }
}
