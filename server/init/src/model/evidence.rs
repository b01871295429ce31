//! What the project's files bear out.

use std::collections::HashSet;

use regex::Regex;
use serde_json::Value;

use super::material::Material;
use super::redact::MASK;
use crate::readme::{Form, Readme};
use crate::sources::Source;
use crate::warnings::Warnings;

pub struct Evidence {
    text: String,
    /// The README's set-up, build and test commands, and the commands that run the project's scripts.
    commands: HashSet<String>,
}

impl Evidence {
    /// `known` are the commands that the rules found, which show the package manager.
    pub fn new(material: &Material, known: &[String], warnings: &Warnings) -> Self {
        let mut commands: HashSet<_> = known.iter().cloned().collect();
        let (name, text) = (material.readme_name.clone(), material.readme.clone());
        let readme = Readme::parse(&Source { name, text });
        commands.extend(code_lines(&readme));
        let package = material.project_files.get("package.json");
        let package: Value = package.and_then(|text| text.parse().ok()).unwrap_or_default();
        let managers = ["npm", "pnpm", "yarn", "bun"].into_iter().filter(|manager| {
            known.iter().any(|command| command.split(' ').next() == Some(manager))
        });
        for manager in managers {
            let scripts = package["scripts"].as_object().into_iter().flat_map(|all| all.keys());
            commands.extend(scripts.map(|script| format!("{manager} run {script}")));
        }
        // A harmless name may hide what a script does.
        let runs_destructive_script = |command: &str| {
            let mut words = command.split(' ');
            words.any(|name| package["scripts"][name].as_str().is_some_and(is_destructive))
        };
        commands.retain(|it| {
            !readme.warnings.forbid(it)
                && !warnings.forbid(it)
                && !is_destructive(it)
                && !runs_destructive_script(it)
        });
        let text = material.files().map(|(_, text)| format!("{text}\n")).collect();
        Self { text, commands }
    }

    /// A whole command: a part of one may do something else.
    pub fn has_command(&self, command: &str) -> bool {
        self.commands.contains(command)
            && !command.contains(MASK)
            && !command.contains(|it: char| it == '`' || it.is_control())
    }

    /// A bare word in capitals, such as MIT, is not yet a variable.
    pub fn has_variable(&self, name: &str) -> bool {
        let is_name = name.starts_with(|it: char| it.is_ascii_uppercase())
            && name.chars().all(|it| matches!(it, 'A'..='Z' | '0'..='9' | '_'));
        is_name
            && (name.contains('_') && self.has_word(name)
                || self.matches(&format!(r"\b{name}=|\$\{{?{name}\b|`{name}`|(?m)^[ -]+{name}:")))
    }

    pub fn has_port(&self, port: u16) -> bool {
        port != 0 && self.matches(&format!(r"(?i)(port\W{{1,4}}|[\w\]]:){port}\b|\b{port}:\d"))
    }

    /// A whole URL, or the whole path of one.
    pub fn has_endpoint(&self, endpoint: &str) -> bool {
        let start = if endpoint.starts_with('/') { r#"(://[^/\s]+|[\s`"'(])"# } else { r"\b" };
        ["/", "http://", "https://"].iter().any(|scheme| endpoint.starts_with(scheme))
            && endpoint.chars().all(|it| it.is_ascii_alphanumeric() || ":/._-".contains(it))
            && self.matches(&format!(r"{start}{}[.:]?([^\w/.:-]|$)", regex::escape(endpoint)))
    }

    pub fn has_word(&self, word: &str) -> bool {
        !word.is_empty() && self.matches(&format!(r"(?i)(^|\W){}(\W|$)", regex::escape(word)))
    }

    fn matches(&self, pattern: &str) -> bool {
        Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&self.text))
    }
}

/// Whether the command deletes, overwrites, deploys, runs as root or runs a download.
fn is_destructive(command: &str) -> bool {
    pattern!(concat!(
        r"(?i)(^|[^a-z0-9])(rm|rmdir|rimraf|del|delete|remove|unlink|erase|shred|dd|mkfs|truncate",
        r"|drop|dropdb|destroy|purge|prune|wipe|nuke|reset|clean|flush(all|db)?|fresh|rollback|down",
        r"|uninstall|kill|pkill|killall|sudo|deploy|publish|push|force)($|[^a-z0-9])",
        r"|\bgit (restore|checkout (--|\.)|branch -d)|\bch(mod|own) -R|\| *(ba|z)?sh\b|\s>[^&]",
    ))
    .is_match(&command.replace("run --rm", "run"))
}

/// The code in set-up, build and test sections, without prompts, comments or sample output.
fn code_lines(readme: &Readme) -> Vec<String> {
    let wanted = pattern!(concat!(
        r"set ?-?up|setting up|install|getting started|quick ?start|develop|contribut|hacking",
        r"|\bbuild|compil|from source|\btest(s|ing)?\b|\blint|locally",
    ));
    let elsewhere =
        pattern!(r"deploy|releas|publish|production|uninstall|clean|reset|troubleshoot");
    let mut lines = Vec::new();
    for part in &readme.parts {
        let is_under = |pattern: &Regex| part.headings.iter().any(|it| pattern.is_match(it));
        match part.form {
            _ if !is_under(wanted) || is_under(elsewhere) => {}
            Form::Span if part.text.contains(' ') => lines.push(part.text.clone()),
            Form::Block(_) => {
                let code = part.text.replace("\\\n", " ");
                let all = code.lines().map(str::trim);
                let has_prompts = all.clone().any(|line| line.starts_with("$ "));
                let typed = all.filter(|line| !has_prompts || line.starts_with("$ "));
                lines.extend(typed.map(str::to_owned));
            }
            _ => {}
        }
    }
    let bare = |line: &String| {
        let words = line.trim_start_matches("$ ").split_whitespace();
        words.take_while(|word| !word.starts_with('#')).collect::<Vec<_>>().join(" ")
    };
    let is_command = |line: &String| line.starts_with(|it: char| it.is_alphabetic() || it == '.');
    lines.iter().map(bare).filter(is_command).collect()
}
