//! `migrate`.

use crate::harness::{Project, symlink};

fn git(project: &Project, arguments: &str) -> bool {
    let mut git = std::process::Command::new("git");
    git.env_clear().envs(project.command("").get_envs().filter_map(|(name, it)| Some((name, it?))));
    git.current_dir(project.path("")).args(arguments.split(' ')).output().unwrap().status.success()
}

#[test]
fn it_copies_up_to_the_git_root_and_deletes_only_copies() {
    let project = Project::empty();
    assert!(git(&project, "init"));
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
    assert_eq!(outcomes, ["exists", "empty", "copied"]);
    assert_eq!(project.read("web/AGENTS.md"), "web\n```\n@AGENTS.md\n```\n");
    assert_eq!([project.read("AGENTS.md"), project.read("CLAUDE.md")], ["mine\n", "theirs\n"]);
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
        assert!(git(&project, "init"));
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
        assert!(git(&project, "check-ignore web/AGENTS.local.md"), "{rules}");
        assert_eq!(mode("web/AGENTS.local.md"), mode("web/CLAUDE.local.md"));
        project.run("migrate web --delete").exits(0);
        assert!(!project.exists("web/CLAUDE.local.md"));
    }
}
