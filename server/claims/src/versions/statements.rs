//! Reads "Next.js 14", "React (v18.2)", "| zod | 3.x |", "Python 3.10+" and `vite@5`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::pins::{Pin, numbers};
use crate::hedges::Doubt;
use crate::manifests::key;
use crate::passages::Passage;
use crate::sentence::{has_any, is_one_of, words};

/// Servers and standards, whose versions are not those of the packages with their names.
const NAMESAKES: &str = "api|clickhouse|docker|elasticsearch|gemini|grpc|http|json|jsonrpc|\
    jsonschema|kubernetes|mcp|meilisearch|mongodb|mysql|neo4j|oauth|oauth2|openai|openapi|opensearch|\
    postgres|proto|protobuf|redis|semver|sqlite|stripe|swagger|tls|toml|unicode|uuid|yaml";
/// Before a name, these make its version a date in that product's history.
const DATING: &str = "above|after|before|below|from|in|pre|since|than|until";
/// After a version, these make it the one that brought a feature.
const FEATURES: &str = "added|adds|feature|features|idioms|introduced|style|syntax|typing";
/// How many bytes on each side of a number are read.
const REACH: usize = 120;

pub(super) struct Statement<'a> {
    pub key: &'a str,
    pub pins: &'a [Pin],
    pub version: Vec<u32>,
    /// "18+" allows any later version.
    pub is_least: bool,
    /// It stands where people note which version brought a feature: "`slices` (Go 1.21+)".
    pub may_date_a_feature: bool,
    /// It is an image's tag: `golang:1.25-alpine`.
    pub is_tag: bool,
    /// The bytes of the number in the document.
    pub range: Range<usize>,
    pub passage: usize,
    pub doubt: Doubt,
}

pub(super) fn statements<'a>(
    passage: &Passage,
    pins: &'a BTreeMap<String, Vec<Pin>>,
) -> Vec<Statement<'a>> {
    let text = &passage.text;
    let digits = text.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at);
    let starts =
        digits.filter(|at| !text[..*at].ends_with(|it: char| it.is_ascii_digit() || it == '.'));
    starts.filter_map(|at| statement(passage, at, pins)).collect()
}

fn statement<'a>(
    passage: &Passage,
    at: usize,
    pins: &'a BTreeMap<String, Vec<Pin>>,
) -> Option<Statement<'a>> {
    let text = &passage.text;
    let (lead, rest) = (
        &text[text.floor_char_boundary(at.saturating_sub(REACH))..at],
        &text[at..text.floor_char_boundary(at + REACH)],
    );
    let after = rest.trim_start_matches(|it: char| it.is_ascii_digit() || ".x".contains(it));
    let number = rest[..rest.len() - after.len()].trim_end_matches('.');
    let after = &rest[number.len()..];

    let is_gap = |it: char| " \t`|(:@^~>=≥".contains(it);
    let is_marked = lead.ends_with('v') || number.contains('.');
    let named = lead.strip_suffix('v').unwrap_or(lead).trim_end_matches(is_gap);
    let gap = &lead[named.len()..];
    let named =
        [" version", " Version"].iter().find_map(|it| named.strip_suffix(it)).unwrap_or(named);
    let named = named.trim_end_matches(is_gap);
    let is_part = |it: char| it.is_alphanumeric() || "@/._-".contains(it);
    let earlier = named.trim_end_matches(is_part);
    let one = &named[earlier.len()..];
    let first = earlier.strip_suffix(' ').unwrap_or_default();
    let first = &first[first.trim_end_matches(is_part).len()..];

    let is_tag = gap == ":";
    let is_code = lead.matches('`').count() % 2 == 1;
    // A plain word before a plain number may be any word.
    let is_name = one.contains(char::is_uppercase) || gap.contains(['`', '@', '|']) || is_marked;
    let is_followed = after.trim_start().starts_with(char::is_alphabetic);
    // As in "Prettier (2 spaces)".
    let is_count = gap.contains(['(', ':']) && !is_tag && !is_marked && is_followed;
    // As in `uv venv --python 3.11`, which picks a version and states none.
    let is_command = one.starts_with('-') || is_code && !earlier.ends_with('`');
    let is_glued = after.starts_with(|it: char| it.is_alphanumeric() || "%/:".contains(it))
        || after.starts_with('-') && !is_tag;
    if gap.trim_end_matches('v').is_empty()
        || is_count
        || is_command
        || is_glued
        || !(is_name || is_tag)
    {
        return None;
    }
    let single = match key(one).as_str() {
        "golang" => "go".to_owned(),
        "msrv" => "rust".to_owned(),
        key => key.to_owned(),
    };
    let (key, pins) = pins
        .get_key_value(&key(&format!("{first}{one}")))
        .or_else(|| pins.get_key_value(&single))?;
    let next: String = words(after).split_inclusive(' ').take(4).collect();
    if is_one_of(key, NAMESAKES) && !earlier.ends_with('`') {
        return None;
    }
    let is_open =
        [" or later", " or newer", " or higher", " or above", " and above", " and up", "+"];
    let opening = is_open.iter().find_map(|it| after.trim_start_matches('`').strip_prefix(it));
    let sentence = passage.sentence(at);
    let is_least = opening.is_some()
        || gap.contains(['>', '≥'])
        || after.starts_with(" or ")
        || has_any(&words(&sentence.whole()), "at least|minimum|msrv");
    let following = opening.unwrap_or(after).trim_start();
    let is_attribute = following.starts_with(char::is_alphabetic)
        && !is_one_of(
            following.split(' ').next()?.trim_end_matches(['.', ',']),
            "and|installed|is|required|with",
        );
    let is_dated = is_one_of(&first.to_lowercase(), DATING)
        && !has_any(&words(&sentence.before), "built in|implemented in|written in")
        || has_any(&next, FEATURES);
    let doubt = passage.doubt(at..at + number.len());
    let start = passage.start + at;
    Some(Statement {
        key,
        pins,
        version: Some(numbers(number)).filter(|it| !it.is_empty())?,
        is_least,
        may_date_a_feature: is_least && (is_attribute || earlier.ends_with('(')),
        is_tag,
        range: start..start + number.len(),
        passage: passage.start,
        doubt: if is_dated { Doubt::All } else { doubt },
    })
}
