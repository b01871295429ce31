//! Finds the names of the env vars that a project takes, and which of them are secrets.

use agentsmap_protocol::ProjectType;

use super::code::is_aside;
use super::{Evidence, among, distinct};
use crate::env_names::{self, is_secret};
use crate::sources::{Source, is_env_example, is_package};

const OF_THE_SYSTEM: &str = "PATH HOME USER SHELL TERM PWD LANG EDITOR CI NODE_ENV GOPATH NO_COLOR";
const FOR_CREDENTIALS: &str = "keyring keytar bcrypt bcryptjs argon2 rust-argon2 passlib passport \
    jsonwebtoken pyjwt next-auth better-auth oauth2 authlib devise go-keyring";
const MAX_NAMES: usize = 20;

/// Lists the variables in the project's example and compose files, and the secrets that its code
/// reads.
pub fn environment(evidence: &Evidence<'_>) -> Vec<String> {
    let sources = evidence.sources;
    // An example that lies beside no manifest serves a tool or a test.
    let is_of_package = |file: &str| {
        let beside = |folder: &str| {
            sources
                .files
                .iter()
                .filter_map(|it| it.rsplit_once('/'))
                .any(|it| it.0 == folder && is_package(it.1))
        };
        file.rsplit_once('/')
            .is_none_or(|(folder, _)| !is_aside(&format!("{folder}/")) && beside(folder))
    };
    let examples = sources.files.iter().filter(|file| is_env_example(file) && is_of_package(file));
    let mut names = Vec::new();
    for example in examples.take(3).filter_map(|file| sources.open(file)) {
        names.extend(env_names::in_example(&example.text));
    }
    let substituted =
        pattern!(r"\$\{([A-Z][A-Z0-9_]+)").captures_iter(evidence.compose().unwrap_or_default());
    names.extend(substituted.map(|found| found[1].to_owned()));
    let documented = |name: &&str| evidence.readme_text().contains(name);
    names.extend(
        evidence
            .code
            .files
            .iter()
            .flat_map(read)
            .filter(|it| is_secret(it) || documented(it))
            .map(str::to_owned),
    );
    let mut names = distinct(names);
    names.retain(|name| {
        !among(OF_THE_SYSTEM, name) && !name.starts_with("XDG_") && !name.ends_with('_')
    });
    names.sort_by_key(|name| !is_secret(name));
    names.truncate(MAX_NAMES);
    names
}

/// Returns the secrets' names, or the word "credentials" if there are only signs of some.
pub fn keywords(evidence: &Evidence<'_>, kind: ProjectType, environment: &[String]) -> Vec<String> {
    if kind == ProjectType::Docs {
        return Vec::new();
    }
    let mut names = environment.to_vec();
    let word = pattern!(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b");
    names.extend(
        word.find_iter(evidence.compose().unwrap_or_default()).map(|it| it.as_str().to_owned()),
    );
    // A README's example may be about another program, unless the code has the name too.
    let set =
        pattern!(r#"(?:export |-e |\$\{?|[Ee]nv\(?[.\["']+|environ[.\["'(get]+)([A-Z][A-Z0-9_]+)"#);
    let shown = set.captures_iter(evidence.readme_text()).map(|found| found[1].to_owned());
    let is_service = matches!(kind, ProjectType::Orchestration | ProjectType::Web);
    let in_code = |name: &str| {
        let mut files = evidence.code.files.iter().filter(|it| it.text.contains(name));
        files.any(|it| word.find_iter(&it.text).any(|it| it.as_str() == name))
    };
    names.extend(shown.filter(|name| is_service || in_code(name)));
    let quoted = evidence.code.captures(pattern!(r#"["']([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)["']"#));
    names.extend(
        quoted
            .filter(|name| {
                is_secret(name)
                    && evidence.readme_text().contains(name)
                    && !name.ends_with("_TOKEN")
            })
            .map(str::to_owned),
    );
    let mut names = distinct(names.into_iter().filter(|name| is_secret(name)));
    names.truncate(MAX_NAMES);

    let has_credentials = || {
        evidence.packages.depends_on(FOR_CREDENTIALS)
            || takes_keys(evidence) >= 5
            || (evidence.code.count == 0 && deploys_secrets(evidence))
    };
    if names.is_empty() && has_credentials() { vec!["credentials".to_owned()] } else { names }
}

/// The env vars that a file of code reads.
pub fn read(file: &Source) -> impl Iterator<Item = &str> {
    let names = agentsmap_index::vocabulary::env_reads(&file.name, &file.text);
    names.into_iter().filter(|name| (3..=60).contains(&name.len()))
}

/// How often its code speaks of a key or a signed request. A bare "token" may be a lexer's.
fn takes_keys(evidence: &Evidence<'_>) -> usize {
    let words = pattern!(
        r#"(?i-u)(api_?key|(?:access|auth|api|bearer|refresh)_?token|client_?secret|secret_?key|["'`]Bearer )"#
    );
    evidence.code.captures(words).take(5).count()
}

fn deploys_secrets(Evidence { sources, .. }: &Evidence<'_>) -> bool {
    let is_settings = pattern!(r"\.(ya?ml|tf)$");
    let files = sources.files.iter().filter(|it| is_settings.is_match(it) && !is_aside(it));
    let secret = pattern!(
        r"(?mi)^[\s-]*\w*(password|_token|secret)\w*\s*[:=]|kind: Secret|sensitive\s*= true"
    );
    files.take(150).filter_map(|file| sources.open(file)).any(|file| secret.is_match(&file.text))
}
