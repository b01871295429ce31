//! Public repositories at pinned commits, beside other tools as whole processes. Nothing of theirs is
//! built or run.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use super::figures::{medians, ratio, verdict};
use super::sandbox::{Sandbox, time};
use super::session::Session;
use super::watcher::Watcher;

/// Each clone's folder, its commit, and the route that is edited.
const REPOSITORIES: [(&str, &str, &str); 3] = [
    ("dub", "1de955f782a72e1eff7b201ae54a909d5ceb5722", "apps/web/app/api/links/route.ts"),
    ("inbox-zero", "4f70dcefc55c65f2664ec27a19e118003138fb5f", "apps/web/app/api/user/me/route.ts"),
    ("umami", "c0ea3aefbee7a3429ee2f824b06dc4a9dbe0b7e1", "src/app/api/me/route.ts"),
];
const CHECKOUTS: usize = 500;

pub fn run(binary: &Path, runs: u8, is_quick: bool) -> Result<()> {
    println!("| Case | Project | Measured | Ratio | Target | Met |\n|---|---|---|---|---|---|");
    let (Some(clones), Some(peers)) = (folder("REAL_REPOSITORIES"), folder("REAL_PEERS")) else {
        println!("| Real repositories | | skipped: set REAL_REPOSITORIES and REAL_PEERS | | | |");
        return Ok(());
    };
    for (name, commit, route) in REPOSITORIES {
        // The other tools write files of their own, so they get a copy of their own.
        let (ours, theirs) = (Sandbox::empty(binary)?, Sandbox::empty(binary)?);
        for sandbox in [&ours, &theirs] {
            git(sandbox, &["clone", "--shared", "-n", &clones.join(name).to_string_lossy(), "."])?;
            git(sandbox, &["update-ref", "--no-deref", "HEAD", commit])?;
            check_out(sandbox, commit);
        }
        let peer = |program: &str, arguments: &[&str]| {
            fs::remove_dir_all(theirs.root.join(format!(".{program}"))).ok();
            time(
                theirs
                    .command(&peers.join(".bin").join(program))
                    .args(arguments)
                    .env("DO_NOT_TRACK", "1"),
            )
        };
        let cold = |command: &str| {
            ours.forget();
            time(&mut ours.agentsmap(command))
        };
        let edit = || {
            Ok::<_, anyhow::Error>(writeln!(
                File::options().append(true).open(ours.root.join(route))?,
                "// An edit."
            )?)
        };
        let [baseline, linter, inventory, check, generate, edited] = medians(runs, || {
            Ok([
                peer("codesight", &[])?,
                peer("ctxlint", &[])?,
                cold("inventory")?,
                cold("check")?,
                cold("generate")?,
                edit().and_then(|()| time(&mut ours.agentsmap("generate")))?,
            ])
        })?;
        println!("| codesight, the baseline | {name} | {baseline:.0} ms | | | |");
        let graph = peer("codegraph", &["init"])?.as_secs_f64() * 1000.0;
        println!("| CodeGraph, once | {name} | {graph:.0} ms | {:.2} | | |", graph / baseline);
        ratio("`generate`, cold", name, generate, baseline, 0.25);
        ratio("`inventory`, cold", name, inventory, baseline, 0.45);
        ratio("`generate` after one edit, with no daemon", name, edited, baseline, 0.08);
        ratio("`check`, cold, against ctxlint", name, check, linter, 1.0);

        let request = ours.root.with_file_name("request");
        fs::write(&request, r#"{ "hook_event_name": "UserPromptSubmit", "session_id": "bench" }"#)?;
        let [hook] = medians(runs * 3, || {
            thread::sleep(Duration::from_millis(200));
            edit()?;
            Ok([time(ours.agentsmap("hook").stdin(File::open(&request)?))?])
        })?;
        ratio("The hook after one edit, with the daemon", name, hook, baseline, 0.02);
        if name == REPOSITORIES[0].0 {
            together(&ours, (name, commit, route), runs, baseline, is_quick)?;
        }
    }
    Ok(())
}

/// An editor, a watcher and an MCP server at once.
fn together(
    sandbox: &Sandbox,
    (name, commit, route): (&str, &str, &str),
    runs: u8,
    baseline: f64,
    is_quick: bool,
) -> Result<()> {
    let (watcher, mut agent) = (Watcher::start(sandbox)?, Session::agent(sandbox)?);
    let mut editor = Session::editor(sandbox, route)?;
    let [keystroke] = medians(runs * 3, || Ok([editor.keystroke()?]))?;
    ratio("A keystroke, until its diagnostics", name, keystroke, baseline, 0.005);
    let mut memory = |editor: &mut Session| {
        agent.list_findings()?;
        editor.keystroke()?;
        anyhow::Ok(watcher.memory()? + agent.memory()? + editor.memory()?)
    };
    let first = memory(&mut editor)?;
    println!(
        "| Editor, watcher and MCP server | {name} | {first:.0} MB | | 200 MB | {} |",
        verdict(first <= 200.0)
    );
    if is_quick {
        return Ok(());
    }
    let mut sizes = Vec::new();
    for step in 0..CHECKOUTS {
        // It goes back and forth over the last 50 commits.
        check_out(sandbox, &format!("{commit}~{}", (step % 100).min(100 - step % 100)));
        sizes.push(memory(&mut editor)?);
    }
    let (early, late) = (sizes[99], sizes[CHECKOUTS - 1]);
    println!(
        "| From the 100th checkout to the {CHECKOUTS}th | {name} | {early:.0} to {late:.0} MB | {:.2} | 1.1 | {} |",
        late / early,
        verdict(late / early <= 1.1)
    );
    Ok(())
}

/// A clone may lack its largest files, which git reports as a failure after it has written the others.
fn check_out(sandbox: &Sandbox, commit: &str) {
    if git(sandbox, &["read-tree", "--reset", "-u", commit]).is_err() {
        git(sandbox, &["read-tree", "--reset", commit]).ok();
        git(sandbox, &["checkout-index", "-afu"]).ok();
    }
}

fn git(sandbox: &Sandbox, arguments: &[&str]) -> Result<()> {
    let output =
        sandbox.command(Path::new("git")).args(arguments).output().context("cannot run git")?;
    ensure!(
        output.status.success(),
        "git {arguments:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

fn folder(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable).filter(|it| !it.is_empty())?).ok()
}
