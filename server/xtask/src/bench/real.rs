//! Public repositories at pinned commits, beside codesight and git as whole processes. Nothing of theirs is
//! built or run.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use super::figures::medians;
use super::sandbox::{Sandbox, memory, time};
use super::session::Session;
use super::watcher::Watcher;

/// Each clone's folder, its commit, and the route that is edited.
const REPOSITORIES: [(&str, &str, &str); 3] = [
    ("dub", "1de955f782a72e1eff7b201ae54a909d5ceb5722", "apps/web/app/api/links/route.ts"),
    ("sim", "0b232eb876e2e0a474dbabd1e53b370cd643076a", "apps/sim/app/api/health/route.ts"),
    ("inbox-zero", "4f70dcefc55c65f2664ec27a19e118003138fb5f", "apps/web/app/api/user/me/route.ts"),
];
const CHECKOUTS: usize = 500;

pub fn run(binary: &Path, runs: u8, is_quick: bool) -> Result<()> {
    println!(
        "| Case | Project | Measured | Of codesight | Of `git status` |\n|---|---|---|---|---|"
    );
    let (Some(clones), Some(peers)) = (folder("REAL_REPOSITORIES"), folder("REAL_PEERS")) else {
        println!("| Real repositories | | skipped: set REAL_REPOSITORIES and REAL_PEERS | | |");
        return Ok(());
    };
    for (name, commit, route) in REPOSITORIES {
        // codesight writes files of its own, so it gets a copy of its own.
        let (ours, theirs) = (Sandbox::empty(binary)?, Sandbox::empty(binary)?);
        for sandbox in [&ours, &theirs] {
            git(sandbox, &["clone", "--shared", "-n", &clones.join(name).to_string_lossy(), "."])?;
            git(sandbox, &["update-ref", "--no-deref", "HEAD", commit])?;
            check_out(sandbox, commit);
        }
        // A missing submodule would hold the app's block back.
        if name == "inbox-zero" {
            let settings = r#"{ "skipUnread": ["app/(marketing)"] }"#;
            fs::write(ours.root.join("apps/web/.agents-md.json"), settings)?;
        }
        let codesight = || {
            fs::remove_dir_all(theirs.root.join(".codesight")).ok();
            time(theirs.command(&peers.join(".bin/codesight")).env("DO_NOT_TRACK", "1"))
        };
        let cold = |command: &str| {
            ours.forget();
            time(&mut ours.agentsmap(command))
        };
        let after_edit = |command: &mut Command| {
            writeln!(File::options().append(true).open(ours.root.join(route))?, "// An edit.")?;
            time(command)
        };
        let [peer, generate, generate_again, check, check_again, status] = medians(runs, || {
            Ok([
                codesight()?,
                cold("generate")?,
                after_edit(&mut ours.agentsmap("generate"))?,
                cold("check")?,
                after_edit(&mut ours.agentsmap("check"))?,
                after_edit(ours.command(Path::new("git")).arg("status"))?,
            ])
        })?;
        let row = |case: &str, measured: f64| {
            let (of_peer, of_status) = (measured / peer, measured / status);
            println!("| {case} | {name} | {measured:.0} ms | {of_peer:.3} | {of_status:.2} |");
        };
        let megabytes = |case: &str, size: f64| println!("| {case} | {name} | {size:.0} MB | | |");
        row("codesight", peer);
        row("`git status`", status);
        row("`generate`, cold", generate);
        row("`generate` after one edit, with no daemon", generate_again);
        row("`check`, cold", check);
        row("`check` after one edit, with no daemon", check_again);
        for command in ["generate", "check"] {
            ours.forget();
            megabytes(&format!("`{command}`, cold, at its peak"), peak_memory(&ours, command)?);
        }

        ours.agentsmap("trust").output()?;
        let request = ours.root.with_file_name("request");
        fs::write(&request, r#"{ "hook_event_name": "UserPromptSubmit", "session_id": "bench" }"#)?;
        let hook = || {
            thread::sleep(Duration::from_millis(200));
            after_edit(ours.agentsmap("hook").stdin(File::open(&request)?))
        };
        // The first prompt starts the daemon, and does not wait until it has read the project.
        hook()?;
        time(&mut ours.agentsmap("check"))?;
        let [hook] = medians(runs * 3, || Ok([hook()?]))?;
        row("The hook after one edit, with the daemon", hook);
        megabytes("The daemon", memory(ours.daemon().context("no daemon runs")?)?);

        // It computes `pageExtensions`, so no route of it gets the finding that a keystroke waits for.
        if name == "inbox-zero" {
            continue;
        }
        time(&mut ours.agentsmap("generate"))?;
        let mut editor = Session::editor(&ours, route)?;
        let [keystroke] = medians(runs * 3, || Ok([editor.keystroke()?]))?;
        row("A keystroke, until its diagnostics", keystroke);
        if name == REPOSITORIES[0].0 && !is_quick {
            let (early, late) = across_checkouts(&ours, &mut editor, commit)?;
            megabytes("Editor, watcher and MCP server, after 100 checkouts", early);
            megabytes(&format!("The same, after {CHECKOUTS}"), late);
        }
    }
    Ok(())
}

/// The memory of an editor, a watcher and an MCP server together, early and late.
fn across_checkouts(sandbox: &Sandbox, editor: &mut Session, commit: &str) -> Result<(f64, f64)> {
    let (watcher, mut agent) = (Watcher::start(sandbox)?, Session::agent(sandbox)?);
    let mut sizes = Vec::new();
    for step in 0..CHECKOUTS {
        // It goes back and forth over the last 50 commits.
        check_out(sandbox, &format!("{commit}~{}", (step % 100).min(100 - step % 100)));
        agent.list_findings()?;
        editor.keystroke()?;
        sizes.push(watcher.memory()? + agent.memory()? + editor.memory()?);
    }
    Ok((sizes[99], sizes[CHECKOUTS - 1]))
}

/// The most megabytes that a command was seen to hold.
fn peak_memory(sandbox: &Sandbox, command: &str) -> Result<f64> {
    let mut child =
        sandbox.agentsmap(command).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let mut peak = 0.0_f64;
    while child.try_wait()?.is_none() {
        peak = peak.max(memory(child.id().into()).unwrap_or_default());
        thread::sleep(Duration::from_millis(20));
    }
    Ok(peak)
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
