//! Edits JSON with comments by splicing at the parser's ranges. `remove` is the exact inverse of
//! `add`, which a formatter's edits are not: they unfold what was written on one line.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

const STRICT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A JSON text that is being edited. Places in it are JSON pointers, such as
/// `/hooks/SessionStart/0`.
pub struct Document {
    pub text: String,
    pub value: Value,
}

/// Where a value and its members are in the text.
struct Layout {
    range: Range<usize>,
    /// Each member's key or index, and its range.
    members: Vec<(String, Range<usize>)>,
    commas: Vec<usize>,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        let parsed = parse_to_ast(text, &CollectOptions::default(), &STRICT)
            .map_err(|error| anyhow!("it is not valid JSON: {error}. Fix it"))?;
        match parsed.value {
            Some(value @ ast::Value::Object(_)) => {
                Ok(Self { text: text.to_owned(), value: value.into() })
            }
            Some(_) => bail!("it must hold a JSON object. Fix it"),
            None if text.is_empty() || text.ends_with('\n') => {
                Self::parse(&format!("{text}{{}}\n"))
            }
            None => Self::parse(&format!("{text}\n")),
        }
    }

    /// Makes sure that `parent` has `key`, of the same kind as `empty`.
    pub fn ensure(&mut self, parent: &str, key: &str, empty: &Value) -> Result<()> {
        match self.value.pointer(&format!("{parent}/{key}")) {
            None => self.add(parent, Some(key), empty),
            Some(Value::Array(_)) if empty.is_array() => Ok(()),
            Some(Value::Object(_)) if empty.is_object() => Ok(()),
            Some(_) if empty.is_array() => bail!("`{key}` must be an array. Fix it"),
            Some(_) => bail!("`{key}` must be an object. Fix it"),
        }
    }

    pub fn set(&mut self, parent: &str, key: &str, value: &Value) -> Result<()> {
        let pointer = format!("{parent}/{key}");
        match self.value.pointer(&pointer) {
            None => self.add(parent, Some(key), value),
            Some(old) if old == value => Ok(()),
            Some(_) => self.splice([(self.layout(&pointer)?.range, value.to_string())]),
        }
    }

    /// Appends to an array, or with a `key` to an object, in the style of what is there.
    pub fn add(&mut self, parent: &str, key: Option<&str>, value: &Value) -> Result<()> {
        let Layout { range, members, commas } = self.layout(parent)?;
        let (text, newline) = (&self.text, self.newline());
        let end = text[..range.end - 1].trim_end().len();
        let last = members.last().map(|(_, range)| range);
        let outer = indent_at(text, range.start);
        let unit = self.indent_unit()?;
        let is_flat = !text[range.clone()].contains('\n')
            && (last.is_some() || !parent.is_empty() && !text.trim().contains('\n'));

        let mut entry = key.map(|key| format!("{}: ", json!(key))).unwrap_or_default();
        if is_flat {
            entry += &value.to_string();
        } else {
            let own = last.map(|last| indent_at(text, last.start)).filter(|own| *own != outer);
            let indent = own.map_or_else(|| format!("{outer}{unit}"), str::to_owned);
            let mut pretty = Vec::new();
            let formatter = PrettyFormatter::with_indent(unit.as_bytes());
            value.serialize(&mut Serializer::with_formatter(&mut pretty, formatter))?;
            entry = format!("\n{entry}{}", String::from_utf8(pretty)?)
                .replace('\n', &format!("{newline}{indent}"));
            if end == range.start + 1 {
                entry += &format!("{newline}{outer}");
            }
        }
        match last {
            Some(last) if commas.iter().any(|comma| (last.end..end).contains(comma)) => {
                self.splice([(end..end, entry + ",")])
            }
            Some(last) => self.splice([(last.end..last.end, ",".to_owned()), (end..end, entry)]),
            None => self.splice([(end..end, entry)]),
        }
    }

    pub fn remove(&mut self, pointer: &str) -> Result<()> {
        let (parent, key) = pointer.rsplit_once('/').context("the root cannot be removed")?;
        let Layout { range, members, commas } = self.layout(parent)?;
        let index = members.iter().rposition(|(name, _)| name == key).context("it has changed")?;
        let (text, member) = (&self.text, members[index].1.clone());
        let next = members.get(index + 1).map_or(range.end, |(_, next)| next.start);
        let after = commas.iter().find(|comma| (member.end..next).contains(comma));
        let before = commas.iter().rfind(|comma| (range.start..member.start).contains(comma));

        let mut cut = text[..member.start].trim_end().len()..member.end;
        let rest = text[member.end..].lines().next().unwrap_or_default();
        if members.len() == 1 && cut.start == range.start + 1 {
            let closing = format!("{}{}", self.newline(), indent_at(text, range.start));
            cut.end += if text[cut.end..].starts_with(&closing) { closing.len() } else { 0 };
        } else if !rest.trim_matches([',', ' ', '\t']).is_empty()
            && text[..cut.start].lines().last().is_some_and(|line| line.contains("//"))
        {
            // The rest of its line would join a comment.
            cut.start = member.start;
        }
        let mut cuts = vec![cut];
        cuts.extend(after.or(before).map(|comma| *comma..comma + 1));
        cuts.sort_by_key(|cut| cut.start);
        self.splice(cuts.into_iter().map(|cut| (cut, String::new())))
    }

    /// Removes an array or object that holds nothing, not even a comment, unless it is to be `kept`.
    pub fn prune(&mut self, pointer: &str, kept: &[String]) -> Result<()> {
        let range = self.layout(pointer)?.range;
        let is_bare = self.text[range.start + 1..range.end - 1].trim().is_empty();
        if is_bare && !kept.iter().any(|it| it == pointer) { self.remove(pointer) } else { Ok(()) }
    }

    /// Whether the value at `pointer` holds a comment, which can only be the user's.
    pub fn has_comments(&self, pointer: &str) -> Result<bool> {
        let options = ParseOptions { allow_comments: false, ..STRICT };
        let text = &self.text[self.layout(pointer)?.range];
        Ok(parse_to_ast(text, &CollectOptions::default(), &options).is_err())
    }

    /// `edits` are in order.
    fn splice<I>(&mut self, edits: I) -> Result<()>
    where
        I: IntoIterator<Item = (Range<usize>, String), IntoIter: DoubleEndedIterator>,
    {
        let mut text = self.text.clone();
        edits.into_iter().rev().for_each(|(range, new)| text.replace_range(range, &new));
        *self = Self::parse(&text)?;
        Ok(())
    }

    fn layout(&self, pointer: &str) -> Result<Layout> {
        let collect = CollectOptions { tokens: true, ..CollectOptions::default() };
        let parsed = parse_to_ast(&self.text, &collect, &STRICT)?;
        let mut value = parsed.value.as_ref();
        for key in pointer.split('/').skip(1) {
            // Of two equal keys, the last counts.
            let member = value.and_then(|it| members(it).into_iter().rfind(|it| it.0 == key));
            value = member.map(|(_, _, value)| value);
        }
        let value = value.with_context(|| format!("it has no {pointer}"))?;
        let tokens = parsed.tokens.iter().flatten();
        Ok(Layout {
            range: value.start()..value.end(),
            members: members(value).into_iter().map(|(key, range, _)| (key, range)).collect(),
            commas: tokens.filter(|it| it.token == Token::Comma).map(|it| it.range.start).collect(),
        })
    }

    fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn indent_unit(&self) -> Result<&str> {
        let first = self.layout("")?.members.first().map(|(_, it)| indent_at(&self.text, it.start));
        Ok(first.filter(|indent| !indent.is_empty()).unwrap_or("  "))
    }
}

fn members<'a>(value: &'a ast::Value<'a>) -> Vec<(String, Range<usize>, &'a ast::Value<'a>)> {
    match value {
        ast::Value::Object(object) => (object.properties.iter())
            .map(|it| (it.name.as_str().to_owned(), it.start()..it.end(), &it.value))
            .collect(),
        ast::Value::Array(array) => (array.elements.iter().enumerate())
            .map(|(index, it)| (index.to_string(), it.start()..it.end(), it))
            .collect(),
        _ => Vec::new(),
    }
}

/// Returns the indentation of the line that holds `offset`.
fn indent_at(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
