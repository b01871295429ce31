//! The first page of `--help`. It groups the commands by job, which clap does not do.

use clap::Command;

/// Each job, and its commands. A heading explains the words that its commands use.
const GROUPS: &[(&str, &[&str])] = &[
    (
        "Check and start instructions, in any language and with no set-up",
        &["check", "rules", "init", "migrate"],
    ),
    (
        "Keep a short map of a web app in one generated block of AGENTS.md",
        &["generate", "diff", "watch"],
    ),
    ("Ask about the code", &["guide", "list", "show", "inventory"]),
    (
        "Tell a coding agent what its edit broke, through a hook that it calls as it works",
        &["setup", "remove", "status", "doctor", "preview", "logs"],
    ),
    ("Started by an editor or a coding agent", &["lsp", "mcp", "hook"]),
    ("Manage agentsmap", &["trust", "daemon", "completions"]),
];

const EXAMPLES: &str = "\
Examples:
  agentsmap check                       Find dead paths, names and commands in the instructions
  agentsmap check --since origin/main   Report only what this branch broke
  agentsmap generate                    Write the block
  agentsmap help check                  Show the flags of one command

Exit status: 0 fine, 1 found an error, 2 could not run.";

pub fn with_overview(program: Command) -> Command {
    let mut groups = String::new();
    let style = *program.get_styles().get_header();
    for (job, names) in GROUPS {
        groups += &format!("{style}{job}:{style:#}\n");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            groups += &format!("  {:13}{about}\n", command.get_name());
        }
        groups.push('\n');
    }
    program.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}\
         {style}Options:{style:#}\n{{options}}\n\n{EXAMPLES}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::GROUPS;

    #[test]
    fn each_command_is_in_one_group() {
        let program = crate::cli::Command::command();
        let mut commands: Vec<&str> = program.get_subcommands().map(|it| it.get_name()).collect();
        let mut grouped: Vec<&str> = GROUPS.iter().flat_map(|it| it.1).copied().collect();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }
}
