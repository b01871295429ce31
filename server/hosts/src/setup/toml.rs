//! Our MCP server in Codex's `config.toml`.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use similar::TextDiff;
use toml_edit::{Array, DocumentMut, Item, RawString, Table, value};

use super::program::{Invocation, NAME};

const SERVERS: &str = "mcp_servers";

pub fn add(text: &str, command: &str, args: &[&str]) -> Result<String> {
    let old = entry(text)?.map(|old| old.0).unwrap_or_default();
    edit(text, &|document| {
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let servers = document.entry(SERVERS).or_insert(Item::Table(implicit));
        let new = if servers.is_table() {
            toml_edit::table()
        } else {
            value(Table::new().into_inline_table())
        };
        let servers =
            servers.as_table_like_mut().context("`mcp_servers` must be a table. Fix it")?;
        let server = servers.entry(NAME).or_insert(new);
        let mut set = |key: &str, mut new: toml_edit::Value| {
            if let Some(old) = server.get(key).and_then(Item::as_value) {
                new.decor_mut().clone_from(old.decor());
            }
            server[key] = Item::Value(new);
        };
        if old.first().is_none_or(|old| old != command) {
            set("command", command.into());
        }
        if old.get(1..).is_none_or(|old| old != args) {
            set("args", Array::from_iter(args.iter().copied()).into());
        }
        Ok(())
    })
}

pub fn remove(text: &str) -> Result<String> {
    edit(text, &|document| {
        let servers = document.get_mut(SERVERS).and_then(Item::as_table_like_mut);
        let removed = servers.and_then(|servers| servers.remove(NAME));
        // The comments above a table count as its own, but they are the user's.
        let above = removed.as_ref().and_then(|it| it.as_table()?.decor().prefix()?.as_str());
        if let Some(comments) = above.filter(|above| above.contains('#')) {
            let trailing = document.trailing().as_str().unwrap_or_default();
            document.set_trailing(format!("{comments}{trailing}"));
        }
        Ok(())
    })
}

/// Whether our table has variables, or a comment on or among its lines.
pub fn holds_users_text(text: &str) -> Result<bool> {
    let document = parse(text)?;
    let server = document.get(SERVERS).and_then(|servers| servers.get(NAME));
    let Some(server) = server.and_then(Item::as_table_like) else { return Ok(false) };
    let is_comment =
        |it: Option<&RawString>| it.and_then(RawString::as_str).is_some_and(|it| it.contains('#'));
    let has_comment = server.iter().any(|(key, item)| {
        is_comment(server.key(key).and_then(|key| key.leaf_decor().prefix()))
            || is_comment(item.as_value().and_then(|value| value.decor().suffix()))
    });
    Ok(has_comment
        || server.get("env").and_then(Item::as_table_like).is_some_and(|it| !it.is_empty()))
}

pub fn entry(text: &str) -> Result<Option<Invocation>> {
    let document = parse(text)?;
    Ok(document.get(SERVERS).and_then(|servers| servers.get(NAME)).map(|server| {
        let command = server.get("command").and_then(Item::as_str);
        let args = server.get("args").and_then(Item::as_array).into_iter().flatten();
        let words = [command].into_iter().chain(args.map(toml_edit::Value::as_str));
        Invocation(words.map(|word| word.unwrap_or_default().to_owned()).collect())
    }))
}

/// toml_edit ends every line with LF, the last one too, so unchanged lines come from `text`.
fn edit(text: &str, change: &dyn Fn(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let is_open = !text.is_empty() && !text.ends_with('\n');
    let closed = format!("{text}{}", if is_open { newline } else { "" });
    let old = closed.replace("\r\n", "\n");
    let mut document = parse(&old)?;
    if document.to_string() != old {
        // It would reorder dotted keys, so it gets only our own table to edit.
        let own = own_table(&closed);
        ensure!(
            own.len() < closed.len() && (!own.is_empty() || entry(text)?.is_none()),
            "an edit would reorder its dotted keys. Edit [{SERVERS}.{NAME}] by hand"
        );
        let table =
            edit(&closed[own.clone()], change)?.replace("\r\n", "\n").replace('\n', newline);
        let edited = [&closed[..own.start], &table, &closed[own.end..]].concat();
        parse(&edited)?;
        return Ok(edited.strip_suffix(newline).filter(|_| is_open).unwrap_or(&edited).to_owned());
    }
    change(&mut document)?;
    let (new, lines) = (document.to_string(), Vec::from_iter(closed.split_inclusive('\n')));
    let mut edited = String::new();
    for line in TextDiff::from_lines(&old, &new).iter_all_changes() {
        match (line.old_index(), line.new_index()) {
            (Some(index), Some(_)) => edited += lines[index],
            (None, _) => edited += &line.value().replace('\n', newline),
            (Some(_), None) => {}
        }
    }
    Ok(edited.strip_suffix(newline).filter(|_| is_open).unwrap_or(&edited).to_owned())
}

/// The lines of our table and of those inside it, or else the end of the text.
fn own_table(text: &str) -> Range<usize> {
    let (ours, mut at) = (format!("[{SERVERS}.{NAME}"), 0);
    let mut headers = text.split_inclusive('\n').filter_map(|line| {
        at += line.len();
        let is_ours = line.strip_prefix(&ours).is_some_and(|rest| rest.starts_with([']', '.']));
        line.starts_with('[').then_some((at - line.len(), is_ours))
    });
    let start = headers.find(|it| it.1).map_or(text.len(), |it| it.0);
    start..headers.find(|it| !it.1).map_or(text.len(), |it| it.0)
}

fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        anyhow!("it is not valid TOML: {} on line {line}. Fix it", error.message())
    })
}
