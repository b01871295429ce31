//! The commands that the README gives for working on the project.

use agentsmap_protocol::ProjectType;

use super::proof::is_borne_out;
use super::{Evidence, among, shell};
use crate::readme::{Form, Part};

const SHELLS: &str = "sh bash shell zsh console shell-session sh-session terminal text";

pub fn commands(evidence: &Evidence<'_>, kind: ProjectType) -> Vec<String> {
    let for_developers = pattern!(
        r"develop|contribut|\bbuild|\btest(s|ing)?\b|hacking|from source|compil|\blint|locally"
    );
    let for_anyone = pattern!(
        r"set ?-?up|setting up|install|getting started|quick ?start|\brun|commands|scripts|usage|bringing up"
    );
    let elsewhere = pattern!(
        r"deploy|releas|publish|production|upgrad|updating|uninstall|clean|troubleshoot|example|windows|migrating"
    );
    // The "usage" of a library or a tool is about its users' projects.
    let is_run_here = matches!(
        kind,
        ProjectType::Web | ProjectType::Orchestration | ProjectType::Docs | ProjectType::Unknown
    );
    let mut commands = Vec::new();
    // A `cd` holds until the next heading.
    let mut away: Option<&Vec<String>> = None;
    for Part { headings, form, text } in &evidence.readme.parts {
        let is_under = |pattern: &regex::Regex| headings.iter().any(|it| pattern.is_match(it));
        let is_shell = match form {
            Form::Block(language) => language.is_empty() || among(SHELLS, language),
            Form::Span => text.contains(' ') && is_under(for_developers),
            Form::Paragraph => false,
        };
        let is_wanted = is_under(for_developers)
            || (is_under(for_anyone) && (is_run_here || text.contains("git clone")));
        if !is_shell || !is_wanted || is_under(elsewhere) {
            continue;
        }
        for command in shell::commands(text) {
            if let Some(folder) = command.strip_prefix("cd ") {
                let is_clone = !folder.trim_end_matches('/').contains('/')
                    && (text.contains("git clone") && commands.is_empty()
                        || !evidence.sources.has(folder) && !among("build out target", folder));
                away = (!is_clone && folder != "..").then_some(headings);
            } else if away != Some(headings) && is_borne_out(evidence, &command) {
                commands.push(command);
            }
        }
    }
    commands
}
