//! Adds a model's claims to the rules' facts, as far as the files bear them out.

use agentsmap_protocol::ProjectType::{Cli, Docs, Library, Orchestration, Unknown, Web};
use agentsmap_protocol::{McpConfig, ProjectContext};

use super::evidence::Evidence;
use super::material::Material;
use crate::env_names::is_secret;
use crate::warnings::Warnings;

const MAX_ITEMS: usize = 12;
const MAX_DESCRIPTION: usize = 400;
const MAX_ITEM: usize = 160;

/// The model may reword the description and choose the type. It takes no other fact away.
pub fn merge(
    mut facts: ProjectContext,
    claims: ProjectContext,
    sent: &Material,
    warnings: &Warnings,
) -> ProjectContext {
    let evidence = Evidence::new(sent, &facts.dev_setup.commands, warnings);
    if let Some(description) = description(&claims.description, &evidence) {
        facts.description = description;
    }
    facts.r#type = match (facts.r#type, claims.r#type) {
        // The rules saw a program or a service, which small models still call a library.
        (found @ (Cli | Web | Orchestration), Library | Docs) | (found, Unknown) => found,
        (_, claimed) => claimed,
    };

    let setup = &mut facts.dev_setup;
    add(&mut setup.commands, &claims.dev_setup.commands, |it| evidence.has_command(it));
    add(&mut setup.environment, &claims.dev_setup.environment, |it| evidence.has_variable(it));
    setup.found |= !setup.commands.is_empty();

    if claims.has_security {
        add(&mut facts.security_keywords, &claims.security_keywords, |name| {
            is_secret(name) && evidence.has_variable(name)
        });
        facts.has_security |= !facts.security_keywords.is_empty();
    }
    add(&mut facts.tech_stack, &claims.tech_stack, |name| {
        name.len() <= 24
            && name.chars().all(|it| it.is_alphanumeric() || " .+#-".contains(it))
            && !name.eq_ignore_ascii_case(&facts.name)
            && evidence.has_word(name)
    });
    if claims.mcp_config.applicable {
        mcp(&mut facts.mcp_config, claims.mcp_config, &evidence);
    }
    facts
}

fn mcp(facts: &mut McpConfig, claims: McpConfig, evidence: &Evidence) {
    let port = claims.port.filter(|port| evidence.has_port(*port));
    let endpoint = claims.endpoint.filter(|endpoint| evidence.has_endpoint(endpoint));
    let line = claims.command.join(" ");
    let command = shlex::split(&line).filter(|_| evidence.has_command(&line));
    // A README may only mention other people's servers, or an install command.
    let names_mcp = |text: &str| text.to_lowercase().contains("mcp");
    let command = command.filter(|_| names_mcp(&line) && !line.contains(" install"));
    let is_shown = command.is_some() || endpoint.as_deref().is_some_and(names_mcp);
    facts.applicable |= is_shown && evidence.has_word("MCP server");
    if !facts.applicable {
        return;
    }
    facts.port = facts.port.or(port);
    facts.endpoint = facts.endpoint.take().or(endpoint);
    if facts.command.is_empty() {
        facts.command = command.unwrap_or_default();
    }
    add(&mut facts.variables, &claims.variables, |name| evidence.has_variable(name));
    facts.requires_auth |= claims.requires_auth && facts.variables.iter().any(|it| is_secret(it));
}

/// One line of plain prose. Markup, or a command, number, path or name that no file has, voids it.
fn description(text: &str, evidence: &Evidence) -> Option<String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_markup = |it: char| it.is_control() || "<>[]{}|*\\\u{202e}".contains(it);
    let is_prose = text.starts_with(char::is_alphanumeric)
        && text.chars().count() <= MAX_DESCRIPTION
        && !text.contains(is_markup)
        // Some agents import the file that `@path` names.
        && !text.contains(" @");
    let mut code = text.split('`').skip(1).step_by(2);
    let mut exact = (text.split([' ', '`']))
        .map(|word| word.trim_matches(|it| ".,;:!?()\"'".contains(it)))
        .filter(|word| {
            word.starts_with('-') && word.len() > 1
                || word.contains(|it: char| it.is_ascii_digit() || "/_$=.:@".contains(it))
        });
    let is_true = code.all(|it| evidence.has_word(it)) && exact.all(|it| evidence.has_word(it));
    (is_prose && is_true).then(|| text.replace('`', ""))
}

fn add(facts: &mut Vec<String>, claims: &[String], is_true: impl Fn(&str) -> bool) {
    for claim in claims.iter().take(4 * MAX_ITEMS).map(|claim| claim.trim()) {
        let is_new = !facts.iter().any(|fact| fact.eq_ignore_ascii_case(claim));
        if is_new && facts.len() < MAX_ITEMS && claim.len() <= MAX_ITEM && is_true(claim) {
            facts.push(claim.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_does_not_become_a_library() {
        let of = |r#type| ProjectContext { r#type, ..ProjectContext::default() };
        for (found, claimed, expected) in
            [(Cli, Library, Cli), (Library, Unknown, Library), (Library, Web, Web)]
        {
            assert_eq!(
                merge(of(found), of(claimed), &Material::default(), &Warnings::default()).r#type,
                expected
            );
        }
    }
}
