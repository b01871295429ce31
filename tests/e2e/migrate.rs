//! `migrate`.

use crate::harness::git::{commit, git};
use crate::harness::{Project, assert_contains, assert_lacks, symlink};

#[test]
fn it_copies_up_to_the_git_root_and_deletes_only_copies() {
    let project = Project::empty();
    git(&project, "init");
    for (path, text) in [
        ("../CLAUDE.md", "outside\n"),
        ("CLAUDE.md", "theirs\n"),
        ("AGENTS.md", "mine\n"),
        (".claude/CLAUDE.md", "@../AGENTS.md\n"),
        ("web/CLAUDE.md", "@AGENTS.md\n\nweb\n```\n@AGENTS.md\n```\n"),
    ] {
        project.write(path, text);
    }
    let plan = project.run("migrate web --delete --dry-run --json").exits(0).json();
    assert!(!project.exists("web/AGENTS.md"));
    let done = project.run("migrate web --delete --json").exits(0).json();
    assert_eq!(plan["files"], done["files"]);
    let outcomes: Vec<_> =
        done["files"].as_array().unwrap().iter().map(|it| &it["outcome"]).collect();
    assert_eq!(outcomes, ["copied", "empty", "copied"]);
    assert_eq!(project.read("web/AGENTS.md"), "web\n```\n@AGENTS.md\n```\n");
    assert_eq!(project.read("AGENTS.md"), "mine\n\ntheirs\n");
    assert!(!project.exists("web/CLAUDE.md") && !project.exists("../AGENTS.md"));
}

#[test]
fn a_link_either_way_is_kept() {
    for [real, link] in [["CLAUDE.md", "AGENTS.md"], ["AGENTS.md", "CLAUDE.md"]] {
        let project = Project::empty();
        project.write(real, "text\n");
        symlink(real, project.path(link));
        assert_eq!(
            project.run("migrate --delete --json").exits(0).json()["files"][0]["outcome"],
            "link"
        );
        assert_eq!(project.read(link), "text\n");
    }
}

#[test]
fn a_private_file_stays_private() {
    for rules in [".gitignore", ".git/info/exclude", "../home/.config/git/ignore"] {
        let project = Project::empty();
        git(&project, "init");
        project.write(rules, "CLAUDE.local.md");
        project.write("web/CLAUDE.local.md", "secret\n");
        let mode = |path| project.path(path).metadata().unwrap().permissions();
        #[cfg(unix)]
        std::fs::set_permissions(
            project.path("web/CLAUDE.local.md"),
            std::os::unix::fs::PermissionsExt::from_mode(0o640),
        )
        .unwrap();
        project.run("migrate web").exits(0);
        git(&project, "check-ignore web/AGENTS.local.md");
        assert_eq!(mode("web/AGENTS.local.md"), mode("web/CLAUDE.local.md"));
        project.run("migrate web --delete").exits(0);
        assert!(!project.exists("web/CLAUDE.local.md"));
    }
}

#[test]
fn a_file_that_something_points_at_is_not_deleted() {
    for (path, text, why) in [
        (".agents-md.json", r#"{ "targets": ["./CLAUDE.md"] }"#, "`targets` in .agents-md.json"),
        (".agents-md.json", r#"{ "targets": "CLAUDE.md" }"#, "`targets` in .agents-md.json"),
        (
            "patties.config.ts",
            "export default { agentsMd: { path: 'CLAUDE.md' } };",
            "`agentsMd.path`",
        ),
        (".claude/CLAUDE.md", "See @../CLAUDE.md", ".claude/CLAUDE.md imports it"),
        ("web/api/CLAUDE.md", "See @../../CLAUDE.md", "web/api/CLAUDE.md imports it"),
        ("GEMINI.md", "", "GEMINI.md links to it"),
    ] {
        let project = Project::empty();
        project.write("CLAUDE.md", "text\n");
        match text {
            "" => symlink("CLAUDE.md", project.path(path)),
            _ => project.write(path, text),
        }
        assert_contains(&project.run("migrate --delete").exits(0).stderr, why);
        assert_eq!([project.read("CLAUDE.md"), project.read("AGENTS.md")], ["text\n"; 2]);
    }
}

#[test]
fn it_warns_of_imports_and_puts_text_before_a_lone_block() {
    let project = Project::empty();
    project.write("CLAUDE.local.md", "@~/.claude/mine.md\nAsk @ann about @types/node.\n");
    project.write("CLAUDE.md", "text\n");
    project.write("AGENTS.md", "<!-- agentsmap:start -->\nmap\n<!-- agentsmap:end -->\n");
    let warnings = project.run("migrate").exits(0).stderr;
    assert_contains(&warnings, "`@~/.claude/mine.md` may not be expanded in AGENTS.local.md");
    assert!(project.read("AGENTS.md").starts_with("text\n\n<!-- agentsmap:start -->"));
    assert_lacks(&warnings, "@ann");
    assert_lacks(&warnings, "@types");
}

#[test]
fn the_same_words_in_another_context_are_another_passage() {
    let project = Project::empty();
    let ours = "# Agents\n\nHello.\n\n## Local\n\nRun:\n\n    reset\n\nAsk first.\n";
    let never =
        "## Local\n\nNever run:\n\n    reset\n\nRun:\n\n    seed\n\n## Live\n\nAsk first.\n";
    project.write("AGENTS.md", ours);
    project.write("CLAUDE.md", format!("# Claude\n\nHello.\n\n{never}"));
    project.run("migrate").exits(0);
    let merged = format!("{ours}\n# Claude\n\n{never}");
    assert_eq!(project.read("AGENTS.md"), merged);
    project.run("migrate --delete").exits(0);
    assert_eq!(project.read("AGENTS.md"), merged);
}

#[test]
fn an_old_copy_adds_no_second_introduction() {
    let project = Project::empty();
    project.write("package.json", r#"{ "name": "shop", "scripts": { "lint": "eslint" } }"#);
    project.run("init --no-llm").exits(0);
    project.write("CLAUDE.md", project.read("AGENTS.md") + "\n## Mine\n\nBe brief.\n");
    assert_contains(&project.read("CLAUDE.md"), "npm run lint");
    project.write("package.json", r#"{ "name": "shop", "scripts": { "test": "vitest" } }"#);
    for command in ["init --no-llm", "migrate --delete", "init --no-llm"] {
        project.run(command).exits(0);
    }
    assert_contains(&project.read("AGENTS.md"), "## Mine\n\nBe brief.");
    assert_lacks(&project.read("AGENTS.md"), "npm run lint");
}

#[test]
fn deleting_private_instructions_warns_until_the_hook_is_there() {
    let project = Project::empty();
    project.write("CLAUDE.local.md", "Use my database.\n");
    assert_contains(
        &project.run("migrate --delete --dry-run").exits(0).stderr,
        "only through the hook",
    );
    project.run("setup").exits(0);
    assert_eq!(project.run("migrate --delete").exits(0).stderr, "");
}

#[test]
fn what_is_deleted_has_an_exact_copy() {
    for (claude, agents) in [
        ("# P\n\n```yaml\na:\n  b: 1\nc: 2\n```\n", "# P\n\n```yaml\na:\n  b: 1\n  c: 2\n```\n"),
        (
            "## Live\n\nNever run this.\n\n```sh\nmake reset\n```\n",
            "Locally:\n\n```sh\nmake reset\n```\n",
        ),
        ("- a\n", "- b\n"),
        ("Be brief.\n", "<!-- agentsmap:start -->\n\nBe brief.\n\n<!-- agentsmap:end -->\n"),
    ] {
        let project = Project::empty();
        project.write("CLAUDE.md", claude);
        project.write("AGENTS.md", agents);
        project.run("migrate").exits(0);
        project.run("migrate --delete").exits(0);
        assert!(!project.exists("CLAUDE.md"), "{claude}");
        assert_eq!(project.read("AGENTS.md").replacen(claude, "", 1).trim(), agents.trim());
    }
}

#[test]
fn without_an_exact_copy_nothing_is_deleted() {
    let with_block = "Hi.\n\n<!-- agentsmap:start -->\nTyped here.\n<!-- agentsmap:end -->\n";
    for (claude, agents, why) in
        [(with_block, "Mine.\n", "may hold words of yours"), ("Hi.\n", "```\nopen\n", "fence")]
    {
        let project = Project::empty();
        project.write("CLAUDE.md", claude);
        project.write("AGENTS.md", agents);
        assert_contains(&project.run("migrate --delete").exits(0).text(), why);
        assert_eq!(project.read("CLAUDE.md"), claude);
    }
}

#[test]
fn a_shared_file_stays_until_the_team_would_get_its_copy() {
    let project = Project::empty();
    git(&project, "init");
    project.write_all("//- CLAUDE.md\nNever push.\n//- .gitignore\nAGENTS.md");
    commit(&project);
    let is_kept = |why: &str| {
        for flags in ["--dry-run", ""] {
            assert_contains(
                &project.run(&format!("migrate --delete {flags}")).exits(0).stderr,
                why,
            );
        }
        assert!(project.exists("CLAUDE.md"));
    };
    is_kept("git ignores AGENTS.md");
    git(&project, "add --force AGENTS.md");
    git(&project, "update-index --skip-worktree AGENTS.md");
    is_kept("overlook changes");
    git(&project, "update-index --no-skip-worktree AGENTS.md");
    project.run("migrate --delete").exits(0);
    assert!(!project.exists("CLAUDE.md"));
}

#[test]
fn a_link_that_is_checked_out_as_a_file_is_left_alone() {
    let project = Project::empty();
    git(&project, "init");
    project.write("CLAUDE.md", "Never push.\n");
    symlink("CLAUDE.md", project.path("AGENTS.md"));
    commit(&project);
    project.remove("AGENTS.md");
    git(&project, "config core.symlinks false");
    git(&project, "checkout AGENTS.md");
    project.run("migrate --delete").exits(0);
    assert_eq!(git(&project, "status --porcelain"), "");
}
