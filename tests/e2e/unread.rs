//! What is broken or cannot be read never counts as nothing.

use std::process::Command;

use crate::harness::{Output, Project, assert_contains, assert_lacks, findings};

fn app() -> Project {
    let project = Project::empty();
    project.write_all(
        r#"//- package.json
        { "dependencies": { "next": "16" } }
        //- tsconfig.json
        { "compilerOptions": { "paths": { "@/*": ["./*"] } } }
        //- app/page.tsx
        import "@/utils/key"; export default () => 1;
        //- app/about/page.tsx
        export default () => 1;
        //- utils/key.ts
        process.env.KEY;"#,
    );
    project
}

#[test]
fn a_conflict_keeps_the_block_and_is_a_warning() {
    let project = app();
    let (before, config) = (project.generate(), project.read("tsconfig.json"));
    project.write("tsconfig.json", format!("\n<<<<<<< HEAD\n{config}\n=======\n>>>>>>> main\n"));
    project.write("app/new/page.tsx", "export default () => 1;");
    // The second run answers from the cache.
    for _ in 0..2 {
        let output = project.run("generate").exits(0);
        assert_contains(&output.stderr, "tsconfig.json holds a merge conflict");
        assert_contains(&output.stdout, "Left the block as it was");
        assert_eq!(project.read("AGENTS.md"), before);
    }
    let report = project.run("check --json --deny-warnings").exits(1).json();
    assert_eq!(findings(&report), ["tsconfig.json:2 warning unread-input"]);
    assert_eq!(project.run("generate --stdout").exits(1).stdout, "");

    project.write("tsconfig.json", config);
    assert_contains(&project.generate(), "`/new`");
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_folder_keeps_the_block() {
    let project = app();
    let before = project.generate();
    // In a user namespace without a mapping, even root is bound by permissions.
    let is_root = std::os::unix::fs::MetadataExt::uid(&project.path("").metadata().unwrap()) == 0;
    for folder in ["app/about", "utils"] {
        let script = format!(r#"chmod 0 {folder}; "$0" generate; chmod 755 {folder}"#);
        let output =
            Output::of(&mut project.script(if is_root { "unshare -U" } else { "" }, &script));
        assert_contains(&output.stderr, &format!("{folder} cannot be read (permission denied)"));
        assert_eq!(project.read("AGENTS.md"), before);
    }
    assert_lacks(&project.run("generate").exits(0).stderr, "unread-input");
}

#[test]
fn an_example_file_under_an_ignore_rule_counts_once_git_tracks_it() {
    let project = app();
    let git = |arguments: &[&str]| {
        Output::of(Command::new("git").args(arguments).current_dir(project.path(""))).exits(0)
    };
    git(&["init", "-q"]);
    project.write(".gitignore", ".env*\n");
    project.write(".env.example", "# Signs the cookies.\nKEY=\n");
    assert_lacks(&project.generate(), "Signs the cookies.");
    git(&["add", "-f", ".env.example"]);
    assert_contains(&project.generate(), "Signs the cookies.");
}
