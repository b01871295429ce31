//! Copies CLAUDE.md files to their AGENTS equivalents.

use std::fs;
use std::ops::Range;
use std::path::Path;

use agentsmap_analysis::all_markers;
use agentsmap_engine::git;
use agentsmap_engine::writer::{self, Failure};
use agentsmap_protocol::{Migration, MigrationOutcome as Outcome, RelativePath};
use agentsmap_text::{block, line_ending};
use anyhow::{Context, Result, ensure};

use super::{dependents, file, hooks, hosts, ignore, sections};
use crate::agents::CLAUDE_CODE;
use crate::import;

/// Each file, its equivalent, and the imports that the equivalent does not need.
type Pair = (&'static str, &'static str, &'static [&'static str]);

const PRIVATE: &str = "AGENTS.local.md";
const PAIRS: [Pair; 3] = [
    ("CLAUDE.md", "AGENTS.md", &import::OF_SIBLING),
    (
        "CLAUDE.local.md",
        PRIVATE,
        &["@AGENTS.md", "@./AGENTS.md", "@AGENTS.local.md", "@./AGENTS.local.md"],
    ),
    (".claude/CLAUDE.md", ".claude/AGENTS.md", &["@AGENTS.md", "@./AGENTS.md", "@../AGENTS.md"]),
];

pub struct Options {
    pub is_dry_run: bool,
    pub deletes: bool,
    /// Gives the first text without its introduction, if `init` has written one in the second too.
    pub without_second_introduction: fn(&str, &str) -> String,
}

/// Migrates the files in the real folder `start` and above it. Reported paths are relative to the
/// topmost folder.
pub fn run(start: &Path, options: &Options) -> Vec<Migration> {
    let folders = git::upwards(start);
    let top = folders.last().copied().unwrap_or(start);
    // The user's own CLAUDE.md is skipped, because Claude Code reads no AGENTS.md in its place.
    let personal = hosts::claude_folder().ok().map(|folder| file::real(&folder));
    let mut sources = Vec::new();
    for folder in folders.iter().rev() {
        for pair in PAIRS {
            let from = folder.join(pair.0);
            if from.symlink_metadata().is_ok() && from.parent().map(file::real) != personal {
                sources.push((*folder, pair));
            }
        }
    }
    let all = if options.deletes && !sources.is_empty() {
        dependents::folders(top, &folders)
    } else {
        Vec::new()
    };
    let names = PAIRS.iter().flat_map(|(from, to, _)| [*from, *to]).chain(["GEMINI.md"]);
    let names: Vec<_> = names.flat_map(|name| all.iter().map(move |it| it.join(name))).collect();
    // Dependents are found before anything is written, so that a dry run reports the same.
    let with_dependents = |(folder, pair): (&Path, Pair)| {
        let from = folder.join(pair.0);
        let found = options.deletes.then(|| dependents::of(&from, &folders, &all, &names));
        found.unwrap_or_default()
    };
    let dependents: Vec<_> = sources.iter().copied().map(with_dependents).collect();

    let migrate = |((folder, pair), dependents): ((&Path, Pair), Vec<String>)| {
        let from = folder.join(pair.0);
        let mut migration = Migration {
            from: RelativePath::between(top, &from),
            to: RelativePath::between(top, &folder.join(pair.1)),
            outcome: Outcome::Failed,
            deleted: false,
            ignored_in: None,
            warnings: Vec::new(),
            error: None,
        };
        let options = Options { deletes: options.deletes && dependents.is_empty(), ..*options };
        if let Err(error) = copy(top, folder, pair, &options, &mut migration) {
            migration.error = Some(format!("{error:#}"));
        }
        if matches!(migration.outcome, Outcome::Copied | Outcome::AlreadyCopied) {
            let to = &migration.to;
            let kept =
                |why| format!("it is kept, because {why}. Point that at {to}, and run this again");
            migration.warnings.extend(dependents.iter().map(kept));
        }
        migration
    };
    sources.into_iter().zip(dependents).map(migrate).collect()
}

fn copy(
    top: &Path,
    folder: &Path,
    (from, to, imports): Pair,
    options: &Options,
    migration: &mut Migration,
) -> Result<()> {
    let (source, target) = (folder.join(from), folder.join(to));
    if file::real(&source) != source
        || file::real(&target) == source
        || ignore::is_link(folder, from)
    {
        migration.outcome = Outcome::Link;
        return Ok(());
    }
    ensure!(source.is_file(), "it is not a regular file. Move it away");
    let original = fs::read(&source).context("cannot read it")?;
    let bom = if original.starts_with(file::BOM.as_bytes()) { file::BOM } else { "" };
    let text = import::remove(file::decode(&original)?, imports);
    let had_text = !text.trim().is_empty();
    let is_new = target.symlink_metadata().is_err();
    // A target that is a link may lead to a file that others share.
    let there = file::read(&target)
        .ok()
        .flatten()
        .filter(|_| file::real(&target) == target && !ignore::is_link(folder, to));
    // A private file's text must not join one that git has.
    let is_shared = !is_new
        && ignore::is_ignored(folder, from) == Some(true)
        && ignore::is_ignored(folder, to) == Some(false);
    let text = match &there {
        Some(there) => (options.without_second_introduction)(&text, there),
        None => text,
    };
    let has_only_introduction = had_text && text.trim().is_empty();
    let outcome = match &there {
        _ if has_only_introduction => Outcome::AlreadyCopied,
        _ if text.trim().is_empty() || !is_new && is_pointer(&text, to) => Outcome::Empty,
        _ if is_new => Outcome::Copied,
        Some(there) if merged(there, &text) == *there => Outcome::AlreadyCopied,
        // A fence or a comment that is left open would swallow the copy.
        Some(there) if !is_shared && lacking(&merged(there, &text), &text).is_empty() => {
            Outcome::Copied
        }
        _ => Outcome::Exists,
    };
    if matches!(outcome, Outcome::Empty | Outcome::Exists) {
        migration.outcome = outcome;
        return Ok(());
    }
    // The rule comes first, so that git never sees the copy.
    if let Some(rule) = ignore::needed(folder, from, to).filter(|_| !is_shared) {
        if !options.is_dry_run {
            rule.add(folder, to)?;
        }
        migration.ignored_in = Some(RelativePath::between(top, &rule.file));
    }
    if outcome == Outcome::Copied && !options.is_dry_run {
        let written = match is_new {
            true => create(&target, &format!("{bom}{text}"), &source),
            false => file::update(&target, |old| Ok(Some(merged(old.unwrap_or_default(), &text))))
                .map(drop),
        };
        written.with_context(|| format!("cannot write {to}"))?;
    }
    migration.outcome = outcome;
    // A handle or a package, such as `@types/node`, is no import.
    let is_path = |it: &String| {
        it.starts_with(['~', '.', '/'])
            || it.ends_with(".md")
            || source.with_file_name("").join(it).is_file()
    };
    for import in import::imports(&text).into_iter().filter(is_path) {
        let to = &migration.to;
        migration.warnings.push(format!(
            "`@{import}` may not be expanded in {to}: the hook and other agents give it as written. Put its text there, or say to read it"
        ));
    }
    if !options.deletes {
        return Ok(());
    }
    let copy = match (options.is_dry_run, there) {
        (true, Some(there)) => merged(&there, &text),
        (true, None) => text.clone(),
        (false, _) => file::read(&target)?.unwrap_or_default(),
    };
    if let Some(why) = not_copied(&copy, &text, to).or_else(|| ignore::withheld(folder, from, to)) {
        migration.warnings.push(format!("it is kept, because {why}, and run this again"));
        return Ok(());
    }
    if to == PRIVATE && hooks::installed(&CLAUDE_CODE, top).is_empty() {
        migration.warnings.push(format!(
            "Claude Code gets {PRIVATE} only through the hook, which is not set up. Run `agentsmap setup`"
        ));
    }
    if !options.is_dry_run {
        writer::update(&source, file::PATIENCE, |now| match now {
            Some(now) if now != original => {
                Err(Failure::Refused("it changed meanwhile. Compare it with the copy".to_owned()))
            }
            _ => Ok(None),
        })
        .context("cannot delete it")?;
    }
    migration.deleted = true;
    Ok(())
}

/// Why `copy` is no proof that `text` may be deleted, and the fix.
fn not_copied(copy: &str, text: &str, to: &str) -> Option<String> {
    let block =
        |text: &str| block_in(text).map(|it| text[it].replace("\r\n", "\n").trim_end().to_owned());
    if !lacking(copy, text).is_empty() {
        Some(format!("{to} lacks some of its text. Compare the two"))
    } else if block(text).is_some() && block(text) != block(copy) {
        Some(format!(
            "its generated block is not in {to}, and may hold words of yours. Delete that block"
        ))
    } else {
        None
    }
}

/// The sections of `source` that `target` lacks. Generated blocks count on neither side, since the
/// next run may replace them.
fn lacking(target: &str, source: &str) -> String {
    let prose = |text: &str| match block_in(text) {
        Some(block) => [&text[..block.start], &text[block.end..]].join("\n"),
        None => text.to_owned(),
    };
    sections::missing(&prose(source), &prose(target))
}

fn block_in(text: &str) -> Option<Range<usize>> {
    all_markers().find_map(|it| block::find(text.as_bytes(), it).ok()?).map(|it| it.whole)
}

/// `target` with what `source` adds to it, before a block that ends it. The source's block stays behind.
fn merged(target: &str, source: &str) -> String {
    let added = lacking(target, source);
    if added.is_empty() {
        return target.to_owned();
    }
    let last_block = block_in(target).filter(|it| target[it.end..].trim().is_empty());
    let (head, tail) = target.split_at(last_block.map_or(target.len(), |it| it.start));
    let ending = line_ending(target.as_bytes());
    let blank_lines = head.lines().next_back().map_or(0, |last| {
        usize::from(!last.trim().is_empty()) + usize::from(!head.ends_with('\n'))
    });
    let lines = added.trim_matches(['\r', '\n']).lines().chain((!tail.is_empty()).then_some(""));
    let added: String = lines.flat_map(|line| [line, ending]).collect();
    [head, &ending.repeat(blank_lines), &added, tail].concat()
}

/// Whether it only sends the reader to `target`, in one short sentence.
fn is_pointer(text: &str, target: &str) -> bool {
    let mut lines = text.lines().filter(|it| !it.trim().is_empty() && !it.starts_with('#'));
    let is_short =
        |line: &str| line.split_whitespace().count() <= 10 && !line.trim_end().contains(". ");
    lines.next().is_some_and(|it| it.contains(target) && is_short(it)) && lines.next().is_none()
}

/// Creates the file with the permissions of `like`, and never over another file.
fn create(path: &Path, text: &str, like: &Path) -> Result<()> {
    let step = |expected: Option<&[u8]>, new: &str| {
        writer::update(path, file::PATIENCE, |now| match now == expected {
            true => Ok(Some(new.into())),
            false => Err(Failure::Refused("it appeared meanwhile. Run this again".to_owned())),
        })
    };
    // The writer keeps a file's mode, so a private text goes into a file that is already private.
    step(None, "")?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    step(Some(b""), text)?;
    Ok(fs::set_permissions(path, like.metadata()?.permissions())?)
}
