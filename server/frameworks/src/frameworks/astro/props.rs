//! An island's props, whichever library it is written for.

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_db::{File, Finding, Place};
use agentsmap_protocol::Prop;
use agentsmap_syntax::{Dialect, Expr, embedded};

use super::config::extension;
use crate::Db;

#[salsa::tracked]
pub(super) fn component(
    db: &dyn Db,
    file: File,
    export: String,
) -> (Option<Vec<Prop>>, Place, Vec<Finding>) {
    let lookup = Lookup::new(db, file);
    let (value, place) = if matches!(extension(file.name(db)), "svelte" | "vue") {
        (as_function(db, file).as_ref().map(|it| Value::new(file, it)), Place::start(file))
    } else {
        match lookup.export(file, &export, Space::Value).known() {
            Some((Meaning::Value(value), place)) => (Some(value), place),
            _ => (None, Place::start(file)),
        }
    };
    let props = value.and_then(|value| lookup.props(value));
    (props.map(|props| props.into_iter().map(Prop::from).collect()), place, lookup.obstacles())
}

/// A function whose parameter is what a Svelte or Vue file declares, so that it reads as React's do.
#[salsa::tracked]
fn as_function(db: &dyn Db, file: File) -> Option<Expr> {
    let text = file.text(db)?;
    let code = embedded::scripts_of(text, false);
    let code: Vec<&str> =
        code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join("\n");
    let parameter = match extension(file.name(db)) {
        "vue" => vue_parameter(text, &code)?,
        _ if text.contains("$$props") || text.contains("$$restProps") => return None,
        _ if code.contains("$props(") || code.contains("$props<") => rune_parameter(&code)?,
        _ => exported_parameter(db, file, &code)?,
    };
    let source = format!("export function component({parameter}\n) {{}}");
    let module = agentsmap_syntax::parse(&source, Dialect::TypeScript).module;
    module.bindings.into_iter().next().filter(|_| module.error.is_none()).map(|it| it.value)
}

/// `defineProps<Props>()`. `defineModel` adds props of its own.
fn vue_parameter(text: &str, code: &str) -> Option<String> {
    if code.contains("defineModel") || code.contains("export default") {
        return None;
    }
    match code.split_once("defineProps") {
        Some((_, after)) => Some(format!("_: {}", after.strip_prefix('<')?.split_once(">()")?.0)),
        None => (!text.contains("$attrs") && !text.contains(" src=")).then(String::new),
    }
}

/// `let { a, b }: Props = $props()`.
fn rune_parameter(code: &str) -> Option<String> {
    let before = code.split_once("$props()")?.0.trim_end().strip_suffix('=')?;
    let starts = ["let ", "const "].into_iter().flat_map(|word| before.match_indices(word));
    let starts = starts.filter(|(at, _)| !before[..*at].ends_with(char::is_alphanumeric));
    Some(before[starts.map(|(at, word)| at + word.len()).max()?..].to_owned())
}

/// `export let a: A = 1`, one to a line.
fn exported_parameter(db: &dyn Db, file: File, code: &str) -> Option<String> {
    if code.contains("export {") {
        return None;
    }
    let bindings = &code::module(db, file).bindings;
    let member = |after: &str| {
        let line = after.lines().next()?;
        let name = line.split([':', '=', ';', ' ']).next()?;
        let written = &bindings.iter().find(|it| it.name == name)?.annotation.as_ref()?.text;
        let rest = line[name.len()..].split_once(written.as_str())?.1.trim_start();
        let mark = if rest.starts_with('=') { "?" } else { "" };
        (!rest.starts_with(',')).then(|| format!("{name}{mark}: {written};"))
    };
    let members: Option<String> = code.split("export let ").skip(1).map(member).collect();
    Some(format!("_: {{ {} }}", members?))
}
