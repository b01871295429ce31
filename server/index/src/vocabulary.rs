//! The names that one text gives to the project: those of its code, its scripts or its tasks.

use agentsmap_db::config_file::parse_jsonc;
use agentsmap_db::history::Vocabulary;

use crate::corpus::is_code;
use crate::facts::{Kind, Outline, Span};
use crate::languages::outline_of;
use crate::mentions::mentions;
use crate::{env, manifests};

/// What a text defines.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Defined {
    pub names: Vec<String>,
    /// The text may define more.
    pub is_partial: bool,
}

/// A name that a file of code gives to the project.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Own {
    pub span: Span,
    /// An env var has no definition, so each read of it and each line of an example stands for one.
    pub is_env: bool,
}

pub fn is_defined_in(vocabulary: Vocabulary, file_name: &str) -> bool {
    match vocabulary {
        Vocabulary::Code => is_code(file_name),
        Vocabulary::Scripts => file_name == "package.json",
        Vocabulary::Dependencies => manifests::lists_packages(file_name),
        Vocabulary::Tasks(runner) => runner.file_names().contains(&file_name),
    }
}

/// Whether the text is worth parsing in a search for the definition of `name`.
pub fn may_define(vocabulary: Vocabulary, text: &str, name: &str) -> bool {
    vocabulary != Vocabulary::Code || mentions(text, name).next().is_some()
}

pub fn defined(vocabulary: Vocabulary, file_name: &str, text: &str) -> Defined {
    let names = match vocabulary {
        Vocabulary::Code => {
            let outline = outline_of(file_name, text);
            let own = own_names(file_name, text, outline.as_ref());
            let names = own.into_iter().map(|it| text[it.span].to_owned()).collect();
            return Defined { names, is_partial: outline.is_some_and(|it| it.is_partial) };
        }
        Vocabulary::Dependencies => {
            let needs = manifests::read(file_name, text);
            let names = needs.iter().flatten().filter(|it| it.role == manifests::Role::Package);
            let names = names.flat_map(|it| [Some(&*it.name), manifests::scope(&it.name)]);
            let names = names.flatten().map(str::to_owned).collect();
            return Defined { names, is_partial: needs.is_none() };
        }
        Vocabulary::Scripts => scripts(text).into_iter().map(|(name, _)| name).collect(),
        Vocabulary::Tasks(runner) => {
            runner.tasks(text).list.iter().map(|task| task.name.to_owned()).collect()
        }
    };
    Defined { names, is_partial: false }
}

/// The env vars that a file of code reads, in any language.
pub fn env_reads<'a>(file_name: &str, text: &'a str) -> Vec<&'a str> {
    let may_read = ["env", "Env", "ENV"].iter().any(|word| text.contains(word));
    let reads = may_read.then(|| env_spans(text, outline_of(file_name, text).as_ref()));
    reads.into_iter().flatten().map(|span| &text[span]).collect()
}

/// The definitions and env vars of a file of code. Fields are left out, since many only mirror another
/// program's data. Without an outline, the one known definition is the name that the file has too.
pub(crate) fn own_names(file_name: &str, text: &str, outline: Option<&Outline>) -> Vec<Own> {
    let variable = |span| Own { span, is_env: true };
    if outline.is_none() && env::is_example(file_name) {
        return env::set_in_example(text).map(variable).collect();
    }
    let definitions: Vec<Span> = match outline {
        Some(outline) => {
            let own = outline.definitions.iter().filter(|it| it.kind != Kind::Field);
            own.map(|it| it.name_span.clone()).collect()
        }
        None => Vec::from_iter(namesake(file_name, text)),
    };
    let definitions = definitions.into_iter().map(|span| Own { span, is_env: false });
    let all = definitions.chain(env_spans(text, outline).into_iter().map(variable));
    all.filter(|it| text.get(it.span.clone()).is_some()).collect()
}

fn env_spans(text: &str, outline: Option<&Outline>) -> Vec<Span> {
    let reads = outline.into_iter().flat_map(|it| &it.env_reads);
    let mut spans: Vec<Span> = reads.map(|it| it.span.clone()).collect();
    if outline.is_none_or(|it| it.is_partial) {
        let is_code = |span: &Span| outline.is_none_or(|it| !it.is_in_comment(span.start));
        spans.extend(env::reads_by_line(text).filter(is_code));
    }
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    spans
}

/// The first `TeaShop` in `TeaShop.java` or in `tea_shop.rb`.
fn namesake(file_name: &str, text: &str) -> Option<Span> {
    let parts = file_name.split('.').next()?.split(['_', '-']);
    let capitalised = parts.filter_map(|part| part.split_at_checked(1));
    let name: String = capitalised.map(|(first, rest)| first.to_ascii_uppercase() + rest).collect();
    mentions(text, &name).next()
}

/// Each script of a package.json, with its command.
pub(crate) fn scripts(package: &str) -> Vec<(String, String)> {
    let package = parse_jsonc(package).unwrap_or_default();
    let scripts = package["scripts"].as_object().into_iter().flatten();
    scripts.map(|(name, command)| (name.clone(), command.to_string())).collect()
}
