//! Pages that all import one wide barrel. Ten times as many must not take a hundred times as long.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::figures::{medians, ratio};
use super::sandbox::Sandbox;

pub fn run(binary: &Path, runs: u8) -> Result<()> {
    let (small, large) = (app(binary, 400)?, app(binary, 4000)?);
    let [small, large] = medians(runs, || Ok([small.cold()?, large.cold()?]))?;
    ratio("Ten times the pages behind one barrel", "4,000 pages", large, small, 12.0);
    Ok(())
}

fn app(binary: &Path, pages: usize) -> Result<Sandbox> {
    let sandbox = Sandbox::empty(binary)?;
    let write = |file: String, text: String| {
        let path = sandbox.root.join(file);
        fs::create_dir_all(path.parent().unwrap_or(&path)).and_then(|()| fs::write(&path, text))
    };
    write("package.json".into(), r#"{ "dependencies": { "next": "16.0.0" } }"#.into())?;
    write(
        "ui/index.ts".into(),
        (0..pages).map(|at| format!("export * from './c{at}';\n")).collect(),
    )?;
    for at in 0..pages {
        write(
            format!("ui/c{at}.tsx"),
            format!("'use client';\nexport const Cup{at} = () => <p />;\n"),
        )?;
        let page =
            format!("import {{ Cup{at} }} from '../../ui';\nexport default () => <Cup{at} />;\n");
        write(format!("app/p{at}/page.tsx"), page)?;
    }
    Ok(sandbox)
}
