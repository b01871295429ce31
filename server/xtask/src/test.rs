//! `cargo xtask test`: every test of every crate, then those of the npm packages, against the
//! frameworks, in coding agents, under Wine and in editors.

use std::env;

use anyhow::Result;

use crate::{editors, frameworks, hosts, npm, python, shell, tarballs, wheel, windows};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only the tests in real editors
    #[arg(long)]
    only_editors: bool,
    /// Run only the tests of the npm packages
    #[arg(long, conflicts_with_all = ["only_editors", "require_editors"])]
    only_npm: bool,
    /// Run only the comparison with the framework in this folder of tests/frameworks
    #[arg(long, value_name = "NAME", exclusive = true)]
    only_framework: Option<String>,
    /// Run only the test of the wheel
    #[arg(long, exclusive = true)]
    only_wheel: bool,
    /// Run only the tests in real coding agents
    #[arg(long, exclusive = true)]
    only_hosts: bool,
    /// Fail, rather than skip its tests, if an editor cannot be installed
    #[arg(long)]
    require_editors: bool,
    /// Fail, rather than skip the tests against Python's frameworks, if Python is missing
    #[arg(long)]
    require_python: bool,
    /// Build for Windows, and run only its tests, under Wine
    #[arg(long, exclusive = true)]
    only_windows: bool,
    /// Fail, rather than skip the tests for Windows, if Wine or MinGW is missing
    #[arg(long, conflicts_with_all = ["only_editors", "only_npm"])]
    require_windows: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.only_framework.as_deref() == Some("python") {
        return python::install()?.test();
    }
    npm::TESTS.install()?;
    if let Some(name) = &arguments.only_framework {
        return frameworks::test(Some(name));
    }
    if arguments.only_windows {
        return windows::test(&windows::install()?);
    }
    if arguments.only_hosts {
        return hosts::install().and_then(|()| hosts::test());
    }
    if arguments.only_wheel {
        return wheel::test();
    }
    if arguments.only_npm {
        return tarballs::test();
    }
    if !arguments.only_editors {
        test_crates()?;
        tarballs::test()?;
        wheel::test()?;
        frameworks::test(None)?;
        match python::install() {
            Ok(python) => python.test()?,
            Err(error) if arguments.require_python => return Err(error),
            Err(error) => {
                eprintln!("note: SKIPPED the tests against FastAPI, Flask and Django: {error:#}");
            }
        }
        match hosts::install() {
            Ok(()) => hosts::test()?,
            Err(error) => eprintln!("note: SKIPPED the tests in real coding agents: {error:#}"),
        }
        match windows::install() {
            Ok(toolchain) => windows::test(&toolchain)?,
            Err(error) if arguments.require_windows => return Err(error),
            Err(error) => eprintln!("note: SKIPPED the tests for Windows under Wine: {error:#}"),
        }
    }
    match editors::install() {
        Ok(programs) => editors::test(&programs),
        Err(error) if arguments.require_editors || arguments.only_editors => Err(error),
        Err(error) => {
            eprintln!("note: SKIPPED the tests in VS Code and Neovim: {error:#}");
            Ok(())
        }
    }
}

fn test_crates() -> Result<()> {
    let mut tests = shell::cargo();
    tests.args(["test", "--workspace", "--locked"]);
    if env::var_os("PATTIES_PEER").is_some_and(|folder| !folder.is_empty()) {
        // One ignored test is the comparison with the real router. The other needs a clone to replay.
        tests.args(["--", "--include-ignored", "--skip", "companions::replay"]);
    } else {
        eprintln!(
            "note: PATTIES_PEER is not set. Tests run on a stand-in for Patties, and the comparison \
             with the real router is SKIPPED.\n      To run it, set PATTIES_PEER to the absolute \
             path of a node_modules folder with patties, zod, react and react-dom."
        );
    }
    shell::run(&mut tests)
}
