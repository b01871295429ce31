//! Statements that git's history shows to be stale.

use crate::harness::git::{commit, git};
use crate::harness::shop::{BARE, shop};
use crate::harness::{Editor, Project, assert_contains, assert_lacks, findings};

const AUTH: &str = "export function withAuth(handler) {\n  return check(handler);\n}\n";
const DATES: &str = "export const today = () => new Date();\n";

fn repository(prose: &str) -> Project {
    let project = Project::empty();
    project.write("package.json", r#"{ "scripts": { "seed": "node seed.js", "dev": "vite" } }"#);
    project.write("src/auth.ts", AUTH);
    project.write("src/util/dates.ts", DATES);
    project.write("AGENTS.md", prose);
    git(&project, "init -q -b main");
    commit(&project);
    project
}

/// Each message, with the id of `HEAD` as `HEAD` and without the advice.
fn messages(project: &Project, flags: &str) -> Vec<String> {
    let head = git(project, "rev-parse --short=9 HEAD");
    let report = project.run(&format!("check --json {flags}")).exits(0).json();
    let shown = report["diagnostics"].as_array().unwrap().iter().map(|finding| {
        let message = finding["message"].as_str().unwrap().replace(head.trim(), "HEAD");
        message.split(" Correct it").next().unwrap().split(" `agentsmap").next().unwrap().into()
    });
    shown.collect()
}

#[test]
fn a_removal_is_reported_before_and_after_its_commit() {
    let project = repository("Wrap handlers in `withAuth`, and call `useQuery()`.\n");
    assert_eq!(messages(&project, ""), [""; 0]);
    project.write("src/auth.ts", "// withAuth used to be here.\n");
    assert_eq!(
        messages(&project, ""),
        ["`withAuth` is not in the code. An uncommitted change removed it."]
    );
    commit(&project);
    assert_eq!(
        messages(&project, ""),
        ["`withAuth` is not in the code. Commit HEAD (2026-01-01) removed it."]
    );
    project.write("src/other.ts", "import { withAuth } from 'auth';\n");
    assert_eq!(messages(&project, ""), [""; 0]);
}

#[test]
fn any_language_and_env_vars_count() {
    for (file, text, name) in [
        ("shop.py", "class Shop:\n    def open_door(self):\n        pass\n", "open_door()"),
        ("shop.go", "func (s *Shop) OpenDoor() {\n}\n", "Shop.OpenDoor"),
        ("shop.rs", "pub struct TeaShop;\n", "TeaShop"),
        (".env.example", "TEA_KEY=\n", "TEA_KEY=1"),
        ("mail.ts", "send(process.env.MAIL_HOST);\n", "$MAIL_HOST"),
    ] {
        let project = repository("");
        project.write(file, text);
        project.write("CLAUDE.md", format!("Use `{name}`.\n"));
        commit(&project);
        project.remove(file);
        commit(&project);
        let report = project.run("check --json").json();
        assert_eq!(findings(&report), ["CLAUDE.md:1 warning dead-name"], "{file}");
    }
}

/// The messages for `prose`, which was true when it was written, once `app/old.py` has lost its code.
fn after_a_removal(prose: &str) -> Vec<String> {
    let project = repository("");
    project.write("app/old.py", "def owner_view(): ...\nclass Service: ...\n");
    project.write("app/gone/views.py", "");
    project.write("app/other.py", "class Service: ...\n");
    project.write(".baseline.json", r#"["app/old.py: unused export owner_view"]"#);
    project.write("AGENTS.md", prose);
    commit(&project);
    project.write("app/old.py", "");
    git(&project, "rm -qr app/gone");
    commit(&project);
    let messages = messages(&project, "").into_iter();
    messages.map(|it| it.replace(" Commit HEAD (2026-01-01) removed it.", "")).collect()
}

#[test]
fn history_counts_for_more_than_the_words_around_a_name() {
    let prose = "Always load a user's rows with `owner_view(user)`.\n\n\
        Draw it as a sibling of the button, as `owner_view` does.\n\n\
        Never call `owner_view`.\n";
    assert_eq!(after_a_removal(prose), ["`owner_view` is not in the code."; 2]);
}

#[test]
fn history_proves_what_only_may_be_a_path_or_a_member() {
    let prose = "Views are in app/gone, or `/app/gone`. Serve `app.gone.views:app`.\n\n\
        Use `old.Service`, `other.Service` and `os.path`, for input/output.\n";
    assert_eq!(
        after_a_removal(prose),
        [
            "`app/gone` does not exist.",
            "`/app/gone` does not exist.",
            "The module `app.gone.views` does not exist.",
            "`old` has no `Service`."
        ]
    );
}

#[test]
fn a_line_keeps_its_age_when_its_file_is_renamed() {
    let project = repository("");
    project.remove("AGENTS.md");
    project.write("CRUSH.md", "Use `withAuth`.\n");
    commit(&project);
    project.remove("src/auth.ts");
    commit(&project);
    git(&project, "mv CRUSH.md AGENTS.md");
    commit(&project);
    assert_eq!(findings(&project.run("check --json").json()), ["AGENTS.md:1 warning dead-name"]);
}

#[test]
fn a_package_that_is_surely_ours_needs_no_history() {
    let prose = "Use `config.Store`, `config.Service` and `errors.Join`.\n\n\
        ```python\nfrom shop.parts.modal import show\nfrom shop.resource.service import load\n```\n\n\
        ```go\nfunc f() { config.Reset(); config.Store{}; fmt.Println() }\n```\n";
    let project = repository(prose);
    project.write("config/a.go", "package config\ntype Store struct{}\n");
    project.write("errors/a.go", "package errors\n");
    project.write("main.go", "import (\n\t\"errors\"\n\t\"shop/config\"\n\t\"shop/errors\"\n)\n");
    project.write("shop/parts/__init__.py", "");
    assert_eq!(
        messages(&project, ""),
        [
            "`config` has no `Service`.",
            "The module `shop.parts.modal` does not exist.",
            "`config` has no `Reset`."
        ]
    );
}

#[test]
fn code_in_a_fence_is_checked() {
    let prose = "```python\nfrom app.gone.views import page\nimport os.path\n\nrows = owner_view(made_up())\n```\n";
    assert_eq!(
        after_a_removal(prose),
        ["The module `app.gone.views` does not exist.", "`owner_view` is not in the code."]
    );
}

#[test]
fn a_line_that_was_written_after_the_removal_is_no_evidence() {
    let project = repository("Es gibt `withAuth`. Tests sehen aus wie, e.g., `dates.ts`.\n");
    project.remove("src/auth.ts");
    project.remove("src/util/dates.ts");
    commit(&project);
    assert_eq!(messages(&project, "").len(), 2);
    project.write("AGENTS.md", "");
    commit(&project);
    project.write("AGENTS.md", "Früher gab es `withAuth` und `dates.ts`.\n");
    commit(&project);
    assert_eq!(messages(&project, ""), [""; 0]);
}

#[test]
fn fix_follows_renames_and_keeps_every_other_byte() {
    let prose = "\u{feff}# Thé  \r\n\r\n`withAuth` is in `src/auth.ts`.\r\n\r\nSee [dates](src/util/dates.ts#L1), \
        `@/util/dates`, `src/util/` and `SRC/auth2.ts`.\r\n\r\n```sh\r\nnpm run seed\r\n```\r\n\r\nSee `src/gone.ts`.";
    let project = repository(prose);
    project.write("src/auth2.ts", "");
    project.write("src/auth.ts", AUTH.replace("withAuth", "withUser"));
    project.write("package.json", r#"{ "scripts": { "db:seed": "node seed.js", "dev": "vite" } }"#);
    commit(&project);
    git(&project, "mv src/auth.ts src/session.ts");
    git(&project, "mv src/util src/lib");
    commit(&project);
    git(&project, "mv src/session.ts src/guard.ts");
    commit(&project);

    assert_contains(&project.run("check").stdout, "renamed it to `src/guard.ts`");
    assert_contains(
        &project.run("check --fix").exits(0).stderr,
        "AGENTS.md:3: `withAuth` is now `withUser`",
    );
    let renames = [
        ("withAuth", "withUser"),
        ("src/auth.ts", "src/guard.ts"),
        ("/util/", "/lib/"),
        ("SRC", "src"),
        ("run seed", "run db:seed"),
    ];
    let expected = renames.iter().fold(prose.to_owned(), |text, (old, new)| text.replace(old, new));
    assert_eq!(project.read("AGENTS.md"), expected);
    assert_eq!(messages(&project, ""), ["`src/gone.ts` does not exist."]);
}

#[test]
fn an_uncommitted_rename_is_known_by_its_text_and_a_guess_is_not_applied() {
    let project = repository("See `src/auth.ts` and `src/util/dates.ts`.\n");
    project.rename("src/auth.ts", "src/guard.ts");
    project.remove("src/util/dates.ts");
    project.write("src/util/date.ts", "export const other = 1;\n");
    project.run("check --fix").exits(0);
    assert_eq!(project.read("AGENTS.md"), "See `src/guard.ts` and `src/util/dates.ts`.\n");
}

#[test]
fn a_replacement_is_not_a_rename() {
    let shared = "import { guard } from './guard';\nexport const runtime = 'edge';\n";
    for (name, old, new) in [
        ("STRIPE_KEY", (".env.example", "STRIPE_KEY=\n"), (".env.example", "SENTRY_DSN=\n")),
        ("MAX_CUPS", ("a.ts", "const MAX_CUPS = 3;\n"), ("a.ts", "const MAX_TRIES = 3;\n")),
        (
            "payClient",
            ("a.ts", "function payClient() {\n  return connect('payClient');\n}\n"),
            ("a.ts", "function logClient() {\n  return connect('logClient');\n}\n"),
        ),
        (
            "src/pay/route.ts",
            ("src/pay/route.ts", &*format!("{shared}export const POST = pay;\n")),
            ("src/log/route.ts", &*format!("{shared}export const GET = log;\n")),
        ),
        ("src/pay/", ("src/pay/__init__.py", ""), ("src/log/__init__.py", "")),
    ] {
        let prose = format!("Use `{name}`.\n");
        let project = repository("");
        project.write("AGENTS.md", &prose);
        project.write(old.0, old.1);
        commit(&project);
        git(&project, &format!("rm -q {}", old.0));
        project.write(new.0, new.1);
        for _ in ["before its commit", "after it"] {
            assert_contains(&messages(&project, "--fix")[0], "removed it");
            assert_eq!(project.read("AGENTS.md"), prose);
            commit(&project);
        }
    }
}

#[test]
fn the_commit_inside_a_merged_branch_is_named() {
    let project = repository("Use `withAuth`.\n");
    git(&project, "checkout -q -b work");
    project.remove("src/auth.ts");
    commit(&project);
    let remover = git(&project, "rev-parse --short=9 HEAD");
    commit(&project);
    git(&project, "checkout -q main");
    git(&project, "merge -q --no-ff work");
    (0..20).for_each(|_| commit(&project));
    git(&project, "gc -q");
    assert_contains(&messages(&project, "")[0], remover.trim());
}

#[test]
fn a_drawn_tree_and_a_scope_go_stale_with_their_folder() {
    let project = repository(
        "```\nshop/\n└── src/\n    ├── auth.ts  # Guards\n    ├── util/\n    │   └── dates.ts\n    └── later/\n```\n",
    );
    project.write(".cursor/rules/a.mdc", "---\nglobs: *.ts,*.vue,src/util/**\n---\n");
    commit(&project);
    assert_eq!(messages(&project, ""), [""; 0]);
    git(&project, "rm -qr src/util");
    commit(&project);
    assert_eq!(
        messages(&project, ""),
        [
            "`src/util/**` matches no file. Commit HEAD (2026-01-01) removed `src/util`.",
            "`shop/src/util/` does not exist. Commit HEAD (2026-01-01) removed it."
        ]
    );
}

#[test]
fn what_git_now_ignores_is_not_gone() {
    let project = repository("Dates are in `dates.ts`.\n");
    project.remove("src/util/dates.ts");
    project.write(".gitignore", "/src/util/dates.ts\n");
    commit(&project);
    assert_eq!(messages(&project, ""), [""; 0]);
}

#[test]
fn another_checkout_inside_this_one_hides_nothing() {
    let project = repository("Edit `src/auth.ts`, then run `npm run seed`.\n");
    git(&project, "worktree add -q .claude/worktrees/w");
    project.write(".claude/worktrees/w/AGENTS.md", "<<<<<<< a\n");
    project.remove("src/auth.ts");
    project.write("package.json", "{}");
    assert_eq!(
        findings(&project.run("check --json").exits(0).json()),
        ["AGENTS.md:1 warning dead-path", "AGENTS.md:1 warning dead-script"]
    );
}

#[test]
fn since_reports_only_what_the_branch_broke() {
    let project = repository("See `src/gone.ts`.\n\nUse `withAuth` and `src/util/dates.ts`.\n");
    project.remove("src/util/dates.ts");
    commit(&project);
    git(&project, "checkout -q -b work");
    git(&project, "mv AGENTS.md CLAUDE.md");
    commit(&project);
    assert_eq!(messages(&project, "--since main --deny-warnings"), [""; 0]);
    project.remove("src/auth.ts");
    commit(&project);
    assert_eq!(messages(&project, "").len(), 3);
    let report = project.run("check --since main --deny-warnings --json").exits(1).json();
    assert_eq!(findings(&report), ["CLAUDE.md:3 warning dead-name"]);
    assert_contains(&project.run("check --since nowhere").exits(2).stderr, "no commit `nowhere`");
}

#[test]
fn since_in_a_partial_clone_does_not_call_an_old_finding_new() {
    for filter in ["blob:none", "tree:0"] {
        let origin = repository("See `src/gone.ts`.\n");
        origin.write("AGENTS.md", "See `src/gone.ts`.\n\nBe brief.\n");
        commit(&origin);
        git(&origin, "config uploadpack.allowFilter true");
        let clone = Project::empty();
        git(
            &clone,
            &format!("clone -q --no-local --filter={filter} {} .", origin.path("").display()),
        );
        let check = "check --since HEAD~1 --deny-warnings";
        let said = clone.run(check).exits(2).stderr;
        assert_contains(&said, "unknown which findings are new");
        git(&clone, said.split("`git ").nth(1).unwrap().split('`').next().unwrap());
        clone.run(check).exits(0);
    }
}

#[test]
fn without_history_it_says_once_what_it_left_out() {
    let project = repository("Use `withAuth` and `withUser`, in `src/auth.ts`.\n");
    project.remove("src/auth.ts");
    commit(&project);
    assert_eq!(project.run("check").stderr, "");
    project.write(".git/shallow", git(&project, "rev-parse HEAD"));
    git(&project, "reflog expire --expire=now --all");
    git(&project, "gc -q --prune=now");
    for cause in ["this clone is shallow", "there is no git history"] {
        let output = project.run("check --json").exits(0);
        assert_eq!(findings(&output.json()), ["AGENTS.md:1 warning dead-path"]);
        assert_eq!(output.stderr.matches(cause).count(), 1, "{}", output.stderr);
        std::fs::remove_dir_all(project.path(".git")).ok();
    }
}

#[test]
fn the_editor_underlines_a_name_as_its_definition_is_typed_away() {
    let project = repository("Wrap handlers in `withAuth`.\n");
    let mut editor = Editor::reporting(&project);
    editor.open("src/auth.ts");
    editor.wait_for_lens("src/auth.ts", "named in AGENTS.md");
    let places = editor.ask_at("definition", "AGENTS.md", "with|Auth");
    assert_contains(&editor.places(places).join(" "), "src/auth.ts");

    editor.replace("src/auth.ts", "withAuth", "withUser");
    let finding = editor.wait_for_finding("AGENTS.md", "dead-name");
    assert_contains(
        finding["message"].as_str().unwrap(),
        "uncommitted change renamed it to `withUser`",
    );
    editor.save("src/auth.ts");
    commit(&project);
    editor.wait_until("the commit is named", |editor| {
        editor
            .finding("AGENTS.md", "dead-name")
            .is_some_and(|it| it.to_string().contains("Commit "))
    });
    editor.fix("AGENTS.md", "with|Auth", "withUser");
    editor.wait_for_no_finding("AGENTS.md", "dead-name");
}

fn hook(project: &Project, event: &str) -> String {
    crate::harness::daemon::hook(project, event, &[])
}

#[test]
fn the_hook_tells_once_of_what_an_edit_broke() {
    let project = repository("See `src/gone.ts`.\n\nUse `withAuth`.\n\nSee `src/util/dates.ts`.\n");
    assert_lacks(&hook(&project, "SessionStart"), "exist");
    assert_eq!(hook(&project, "PostToolUse"), "");
    project.write("src/auth.ts", "");
    assert_eq!(
        hook(&project, "PostToolUse"),
        "You removed `withAuth`. AGENTS.md:3 still names it. Update that line."
    );
    commit(&project);
    assert_eq!(hook(&project, "PostToolUse") + &hook(&project, "UserPromptSubmit"), "");
    // The hooks of the first release have no event after a tool.
    project.remove("src/util/dates.ts");
    assert_contains(
        &hook(&project, "UserPromptSubmit"),
        "AGENTS.md:5: `src/util/dates.ts` does not",
    );
}

#[test]
fn the_hook_tells_of_a_new_handler_that_breaks_a_convention() {
    let project = shop(40);
    git(&project, "init -q");
    hook(&project, "SessionStart");
    project.write("app/api/open/route.ts", BARE);
    let told = hook(&project, "PostToolUse");
    assert_contains(&told, "other handlers in `app/api` are wrapped in");
    assert_lacks(&told, "health");
    assert!(!project.exists("AGENTS.md"));
}
