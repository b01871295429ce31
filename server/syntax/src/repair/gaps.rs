//! Valid TypeScript that tree-sitter-typescript rejects, and what to show it instead.
//!
//! A patch may also hit a comment, a string or other code, and must leave that well-formed.

use std::ops::Range;

use memchr::memchr_iter;

use super::attempt::Patch;
use crate::Dialect;
use crate::words::{
    BLANKS, find_word, find_word_start, first_word, is_first_on_line, is_name_char, last_line,
    last_word, split_import_call,
};

pub(super) fn patches(text: &str, dialect: Dialect) -> Vec<Patch> {
    let mut patches = Vec::new();
    if dialect == Dialect::Tsx {
        patches.extend(ampersands_in_jsx(text));
    }
    patches.extend(names_that_start_like_operators(text));
    patches.extend(keywords_as_names(text));
    patches.extend(class_modifiers(text));
    patches.extend(variance(text));
    patches.extend(using_declarations(text));
    patches.extend(modifiers_before_a_star(text));
    patches.extend(export_attributes(text));
    patches.extend(generic_call_signatures(text));
    patches.extend(generator_methods(text));
    patches.extend(anonymous_overloads(text));
    patches.extend(misplaced_keywords(text));
    patches.extend(generic_template_tags(text));
    patches.extend(import_types(text));
    patches.extend(null_characters(text));
    patches
}

/// How far to look for the other end of a bracket. It keeps the search linear.
const REACH: usize = 2000;

/// Keywords that may name a parameter or a tuple's element.
const LABELS: &[&str] = &[
    "any", "await", "boolean", "class", "function", "keyof", "new", "number", "object", "readonly",
    "string", "symbol",
];

/// `Q&A`, `href="?a=1&b=2"`. Wherever `&` is an operator, `|` is one too.
fn ampersands_in_jsx(text: &str) -> impl Iterator<Item = Patch> {
    memchr_iter(b'&', text.as_bytes())
        .map(|at| Patch::new(at..at + 1, "|").only_in(&["jsx_text", "string_fragment"]))
}

/// No semicolon is inserted before a line that starts with `in_stock` or `in:`.
fn names_that_start_like_operators(text: &str) -> impl Iterator<Item = Patch> {
    find_word_start(text, "in").filter_map(|at| {
        let rest = &text[at + "in".len()..];
        let rest = rest.strip_prefix("stanceof").unwrap_or(rest);
        let is_longer =
            rest.starts_with(|next: char| is_name_char(next) && !next.is_ascii_alphabetic());
        let is_member = rest.trim_start_matches(BLANKS).starts_with([':', '?', '=', ';'])
            || rest.starts_with(['(', '<']) && is_first_on_line(&text[..at]);
        (is_longer || is_member).then(|| Patch::new(at..at + 1, "_"))
    })
}

/// `abstract: string`, `unique < 2`, `[symbol: string]`.
fn keywords_as_names(text: &str) -> impl Iterator<Item = Patch> {
    let modifiers = words(text, &["abstract", "accessor", "asserts", "infer", "unique", "using"])
        .filter(|word| {
            let rest = text[word.end..].trim_start_matches(BLANKS);
            !precedes_a_name(rest) && !rest.starts_with(['[', '#', '*', '"', '\'', '/'])
        });
    let labels = words(text, LABELS)
        .filter(|word| text[word.end..].starts_with([':', '?']))
        .filter(|word| text[..word.start].trim_end().ends_with(['[', '(', ',', '.']));
    modifiers.chain(labels).map(|word| Patch::new(word.start..word.start + 1, "_"))
}

/// `abstract override readonly x`, `static accessor x`.
fn class_modifiers(text: &str) -> impl Iterator<Item = Patch> {
    words(text, &["accessor", "override"])
        .filter(|word| precedes_a_name(&text[word.end..]) || text[word.end..].starts_with(" #"))
        .map(Patch::blank)
}

/// `<in T, out U, in out V>`.
fn variance(text: &str) -> impl Iterator<Item = Patch> {
    words(text, &["in", "out"])
        .filter(|word| precedes_a_name(&text[word.end..]))
        .filter(|word| {
            let before = text[..word.start].trim_end();
            let before = if is_first_on_line(&text[..word.start]) {
                without_last_comments(before)
            } else {
                before
            };
            before.strip_suffix("in").unwrap_or(before).trim_end().ends_with(['<', ','])
        })
        .map(Patch::blank)
}

/// `for (using x of xs)`, `await using x: T = y`.
fn using_declarations(text: &str) -> impl Iterator<Item = Patch> {
    words(text, &["using"]).filter(|word| precedes_a_name(&text[word.end..])).flat_map(|word| {
        let before = text[..word.start].trim_end_matches(BLANKS);
        let awaited = (last_word(before) == "await")
            .then(|| Patch::blank(before.len() - "await".len()..before.len()));
        awaited.into_iter().chain([Patch::new(word, "const")])
    })
}

/// `export type * from`, `import defer * as`.
fn modifiers_before_a_star(text: &str) -> impl Iterator<Item = Patch> {
    words(text, &["type", "defer"])
        .filter(|word| text[word.end..].trim_start().starts_with('*'))
        .filter(|word| {
            let statement = last_word(text[..word.start].trim_end());
            matches!((statement, &text[word.clone()]), ("export", "type") | ("import", "defer"))
        })
        .map(Patch::blank)
}

/// `export { default } from "./a.json" with { type: "json" }`.
fn export_attributes(text: &str) -> impl Iterator<Item = Patch> {
    words(text, &["with", "assert"]).filter_map(|word| {
        let rest = &text[word.end..];
        if !text[..word.start].trim_end().ends_with(['"', '\''])
            || !rest.trim_start().starts_with('{')
        {
            return None;
        }
        let close = rest.bytes().take(REACH).position(|byte| byte == b'}')?;
        let patch = Patch::blank(word.start..word.end + close + 1);
        Some(patch.only_in(&["export_statement", "import_statement", "program"]))
    })
}

/// No semicolon is inserted before a member that starts with `<T>(`.
fn generic_call_signatures(text: &str) -> impl Iterator<Item = Patch> {
    memchr_iter(b'<', text.as_bytes()).filter_map(|at| {
        let before = &text[..at];
        if !before.ends_with([' ', '\t', '\n']) || !is_first_on_line(before) {
            return None;
        }
        let close = matching_angle(text, at..text.len())?;
        let ends_a_type = |last: char| is_name_char(last) || ">])}\"'`".contains(last);
        let previous = without_last_comments(before.trim_end());
        let is_signature = text[close + 1..].starts_with('(')
            && previous.ends_with(ends_a_type)
            && !previous.ends_with("=>");
        is_signature
            .then(|| Patch::new(at - 1..at, ";").only_in(&["interface_body", "object_type"]))
    })
}

/// No semicolon is inserted between a field and `*method() {}`.
fn generator_methods(text: &str) -> impl Iterator<Item = Patch> {
    memchr_iter(b'*', text.as_bytes()).filter_map(|at| {
        let after_name = text[at + 1..].trim_start_matches(is_name_char);
        let is_method = after_name.len() < text.len() - at - 1
            && after_name.starts_with(['(', '<'])
            || text[at + 1..].starts_with("[Symbol.");
        (is_method && is_first_on_line(&text[..at]))
            .then(|| Patch::new(at..at + 1, ";").only_in(&["class_body"]))
    })
}

/// `export default function (a: A): B;` becomes a local signature. The implementation still exports.
fn anonymous_overloads(text: &str) -> impl Iterator<Item = Patch> {
    words(text, &["export default function", "export default async function"])
        .filter(|words| text[words.end..].trim_start().starts_with(['(', '<']))
        .map(|words| {
            Patch::new(words, "function ____________________").only_in(&["function_signature"])
        })
}

/// `default abstract class {}`, `keyof readonly T[]`, and `global {}` in an ambient module.
fn misplaced_keywords(text: &str) -> impl Iterator<Item = Patch> {
    words(text, &["abstract", "global", "readonly"])
        .filter(|word| {
            let before = text[..word.start].trim_end();
            match (last_word(before), &text[word.clone()]) {
                ("default", "abstract") | ("keyof", "readonly") => {
                    precedes_a_name(&text[word.end..])
                }
                (_, "global") => {
                    text[word.end..].starts_with(" {")
                        && (is_first_on_line(&text[..word.start]) || before.ends_with('{'))
                }
                _ => false,
            }
        })
        .map(Patch::blank)
}

/// sql<Row>`select 1`
fn generic_template_tags(text: &str) -> impl Iterator<Item = Patch> {
    memchr::memmem::find_iter(text.as_bytes(), ">`").filter_map(|close| {
        let open = matching_angle(text, (0..=close).rev())?;
        let is_tagged = text[..open].ends_with(|last| is_name_char(last) || last == ')');
        (is_tagged && !text[open..close].contains('`'))
            .then(|| Patch::blank(open..close + 1).only_in(&["call_expression"]))
    })
}

/// `import("x").T<U>`. The call becomes one name, which suits a type as well as an expression.
fn import_types(text: &str) -> impl Iterator<Item = Patch> {
    find_word(text, "import").filter_map(|at| {
        let (_, rest) = split_import_call(&text[at..])?;
        Some(
            Patch::new(at..text.len() - rest.len(), "_")
                .only_in(&["identifier", "type_identifier"]),
        )
    })
}

/// The lexer takes a NUL character for the end of the file, even in a string.
fn null_characters(text: &str) -> impl Iterator<Item = Patch> {
    memchr_iter(0, text.as_bytes()).map(|at| {
        Patch::new(at..at + 1, "_").only_in(&["comment", "regex_pattern", "string_fragment"])
    })
}

fn words(text: &str, words: &'static [&'static str]) -> impl Iterator<Item = Range<usize>> {
    words.iter().flat_map(move |word| find_word(text, word).map(|at| at..at + word.len()))
}

/// Whether a name follows on the same line, so that the word before `rest` is a modifier.
fn precedes_a_name(rest: &str) -> bool {
    let next = first_word(rest.trim_start_matches(BLANKS));
    !matches!(
        next,
        "" | "as"
            | "extends"
            | "from"
            | "implements"
            | "in"
            | "instanceof"
            | "is"
            | "of"
            | "satisfies"
    )
}

/// Where the angle bracket at the first of `offsets` is matched, in either direction.
fn matching_angle(text: &str, offsets: impl Iterator<Item = usize>) -> Option<usize> {
    let mut depth = 0;
    offsets.take(REACH).find(|&at| {
        match text.as_bytes()[at] {
            b'<' => depth += 1,
            b'>' if !text[..at].ends_with('=') => depth -= 1,
            _ => return false,
        }
        depth == 0
    })
}

/// Strips the comments at the end of `code`. This is a guess, which `//` in a string can mislead.
fn without_last_comments(mut code: &str) -> &str {
    let limit = code.len().saturating_sub(REACH);
    while code.len() > limit {
        let line = last_line(code);
        let start = match code.strip_suffix("*/") {
            Some(inside) => inside.rfind("/*"),
            None => line.find("//").map(|at| code.len() - line.len() + at),
        };
        let Some(start) = start else { break };
        code = code[..start].trim_end();
    }
    code
}
