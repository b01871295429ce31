//! What an app's Vite config says, as far as it can be read without running it.

use agentsmap_code::machine::{Machine, Text, Value};
use agentsmap_code::{calls, resolve, with_imports};
use agentsmap_db::File;
use agentsmap_syntax::find_word;

use crate::Db;

/// The script in `folder` whose name is `stem` and any extension.
pub(crate) fn script(db: &dyn Db, folder: File, stem: &str) -> Option<File> {
    let extensions = ["", ".mts", ".mjs", ".cts", ".cjs"].into_iter();
    extensions
        .filter_map(|it| resolve::source(db, folder.child(db, "_.ts"), &format!("./{stem}{it}")))
        .find(|it| it.folder(db) == folder.path(db))
}

pub(crate) fn config(db: &dyn Db, root: File) -> Option<File> {
    script(db, root, "vite.config")
}

/// The options that `config`, or a file that it imports, gives to the plugin `name`.
pub(crate) fn plugin_options<'db>(
    machine: &mut Machine<'db>,
    config: File,
    name: &str,
    is_package: fn(&str) -> bool,
) -> Option<Value<'db>> {
    let db = machine.db;
    let (file, site) = with_imports(db, vec![config])
        .into_iter()
        .find_map(|file| Some((file, *calls::of_import(db, file, name, is_package).first()?)))?;
    let frame = machine.load(file);
    Some(site.call().arguments.first().map_or(Value::Nothing, |it| machine.evaluate(frame, it)))
}

/// Vite's `base`. A config that cannot be read has none unless its text has that word.
pub(crate) fn base(machine: &mut Machine<'_>, config: File) -> Option<Text> {
    find_word(config.text(machine.db)?, "base").next()?;
    let exported = machine.export(config, "default");
    let mut options = defined(machine, exported);
    if matches!(options, Value::Function(..)) {
        let made = machine.call(&options, vec![Value::Unknown], &[]);
        options = defined(machine, made);
    }
    text_option(machine, &options, "base")
}

/// What `defineConfig` is given. Any other value stays as it is.
pub(crate) fn defined<'db>(machine: &mut Machine<'db>, value: Value<'db>) -> Value<'db> {
    let value = machine.force(value);
    match machine.foreign_call(&value) {
        Some((name, call)) if name == "defineConfig" => {
            call.arguments.first().map_or(Value::Nothing, |it| machine.force(it.value.clone()))
        }
        _ => value,
    }
}

/// `None` if the option is not set. What cannot be read of it is a gap.
pub(crate) fn text_option<'db>(
    machine: &mut Machine<'db>,
    options: &Value<'db>,
    key: &str,
) -> Option<Text> {
    match machine.get(options, key) {
        Value::Nothing => None,
        value => Some(machine.text(value).unwrap_or_else(Text::unknown)),
    }
}
