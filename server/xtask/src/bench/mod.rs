//! `cargo xtask bench`: each speed as a ratio to a baseline from the same run.

mod app;
mod barrel;
mod before_tool;
mod express;
mod figures;
mod hook;
mod real;
mod sandbox;
mod session;
mod watcher;

use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use figures::{medians, ratio, verdict};
use sandbox::Sandbox;
use watcher::Watcher;

use crate::{binary, npm};

/// A person's saves are further apart than this, so a spare worker is waiting.
const BETWEEN_SAVES: Duration = Duration::from_millis(700);
const EDITS: usize = 2000;
const IDLE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Arguments {
    /// Measure this binary instead of building one
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Each figure is the median of this many runs
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Leave out memory and idling, which take two minutes
    #[arg(long)]
    quick: bool,
    /// Measure only the hook, beside the bash loader that HOOK_PEER names
    #[arg(long)]
    only_hook: bool,
    /// Measure only the real repositories, which are clones in the folder that REAL_REPOSITORIES names
    #[arg(long)]
    only_real: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    npm::TESTS.install()?;
    let binary = arguments.binary.map_or_else(binary::release, Ok)?;
    if !arguments.only_hook {
        real::run(&binary, arguments.runs, arguments.quick)?;
        println!("\n| Case | Size | Measured | Ratio | Target | Met |\n|---|---|---|---|---|---|");
        barrel::run(&binary, arguments.runs)?;
        express::run(&binary, arguments.runs)?;
    }
    if arguments.only_real {
        return Ok(());
    }
    let baseline = match sandbox::peer() {
        Some(_) => "Patties' generateAgentsMd, as a whole process",
        None => "one Bun process that imports every agent, tool and job (PATTIES_PEER is not set)",
    };
    println!(
        "The baseline is {baseline}.\n\n| Case | Scale | Measured | Ratio | Target | Met |\n|---|---|---|---|---|---|"
    );

    hook::run(&binary, arguments.runs)?;
    before_tool::run(&binary, arguments.runs)?;
    if arguments.only_hook {
        return Ok(());
    }
    let mut saves = Vec::new();
    for (scale, cold_target) in [(1_usize, 1.2), (10, 1.5)] {
        let sandbox = Sandbox::new(&binary, scale)?;
        let [baseline, cold, generate, check] = medians(arguments.runs, || {
            Ok([
                sandbox.baseline()?,
                sandbox.cold()?,
                sandbox.unchanged("generate")?,
                sandbox.unchanged("check")?,
            ])
        })?;
        let mut watcher = Watcher::start(&sandbox)?;
        let [route, tool] = medians(arguments.runs, || {
            sleep(BETWEEN_SAVES);
            let route = watcher.save_route()?;
            sleep(BETWEEN_SAVES);
            Ok([route, watcher.save_tool()?])
        })?;
        println!("| Baseline | {scale} | {baseline:.0} ms | | | |");
        ratio("`generate`, no cache", scale, cold, baseline, cold_target);
        ratio("`generate`, nothing changed", scale, generate, baseline, 0.15);
        ratio("The first `check` after that", scale, check, baseline, 0.15);
        ratio("A route is saved", scale, route, baseline, 0.25);
        ratio("A tool is saved", scale, tool, baseline, 0.25);
        if let [small_route, small_tool] = saves[..] {
            ratio("A route is saved, against scale 1", scale, route, small_route, 2.0);
            ratio("A tool is saved, against scale 1", scale, tool, small_tool, 2.0);
            if !arguments.quick {
                endurance(&mut watcher, scale)?;
            }
        }
        saves = vec![route, tool];
    }
    Ok(())
}

fn endurance(watcher: &mut Watcher<'_>, scale: usize) -> Result<()> {
    let mut edit = |count: usize| {
        for number in 0..count {
            if number % 20 == 0 { watcher.save_tool() } else { watcher.save_route() }?;
        }
        watcher.memory()
    };
    // The first edits fill the allocator's pools.
    let (early, late) = (edit(EDITS / 10)?, edit(EDITS)?);
    println!("| Memory | {scale} | {late:.0} MB | | under 150 MB | {} |", verdict(late < 150.0));
    let growth = late / early;
    println!(
        "| Memory over {EDITS} edits | {scale} | {early:.0} to {late:.0} MB | {growth:.2} | 1.1 | {} |",
        verdict(growth <= 1.1)
    );

    // The cache is saved, and a spare starts.
    sleep(IDLE);
    match watcher.busy_time(IDLE) {
        Some(busy) => println!(
            "| Processor time in {IDLE:?} idle | {scale} | {busy:?} | | 5ms | {} |",
            verdict(busy < Duration::from_millis(5))
        ),
        None => {
            println!("| Processor time when idle | {scale} | skipped: it needs Linux | | 5ms | |")
        }
    }
    Ok(())
}
