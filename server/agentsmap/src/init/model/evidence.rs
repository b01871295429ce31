//! What the project's files bear out.

use std::collections::HashSet;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Regex;
use serde_json::Value;

use super::material::Material;
use super::redact::MASK;

pub struct Evidence {
    text: String,
    /// The README's lines of code, and the commands that run the project's scripts.
    commands: HashSet<String>,
}

impl Evidence {
    /// `known` are the commands that the rules found, which show the package manager.
    pub fn new(material: &Material, known: &[String]) -> Self {
        let mut commands: HashSet<_> = known.iter().cloned().collect();
        commands.extend(code_lines(&material.readme));
        let package = material.project_files.get("package.json");
        let package: Value = package.and_then(|text| text.parse().ok()).unwrap_or_default();
        let managers = ["npm", "pnpm", "yarn", "bun"].into_iter().filter(|manager| {
            known.iter().any(|command| command.split(' ').next() == Some(manager))
        });
        for manager in managers {
            let scripts = package["scripts"].as_object().into_iter().flat_map(|all| all.keys());
            commands.extend(scripts.map(|script| format!("{manager} run {script}")));
        }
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

/// Inline code and each line of a code block, without prompts, comments or sample output.
fn code_lines(readme: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut block = None::<String>;
    for event in Parser::new(readme) {
        match (event, &mut block) {
            (Event::Code(code), _) if code.contains(' ') => lines.push(code.to_string()),
            (Event::Start(Tag::CodeBlock(_)), _) => block = Some(String::new()),
            (Event::Text(text), Some(block)) => block.push_str(&text),
            (Event::End(TagEnd::CodeBlock), _) => {
                let code = block.take().unwrap_or_default().replace("\\\n", " ");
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
