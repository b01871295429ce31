//! An Express app with many routes. Ten times as many must take about ten times as long.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::figures::{medians, ratio};
use super::sandbox::Sandbox;

const IMPORTS: &str = "import express from 'express';\nimport { auth, load } from './lib.js';\n";
const ROUTES_PER_ROUTER: usize = 10;

pub fn run(binary: &Path, runs: u8) -> Result<()> {
    for (case, has_routers) in [("in one file", false), ("across routers", true)] {
        let (small, large) = (app(binary, 500, has_routers)?, app(binary, 5000, has_routers)?);
        let [small, large] = medians(runs, || Ok([small.cold()?, large.cold()?]))?;
        ratio(&format!("Ten times the Express routes, {case}"), "5,000 routes", large, small, 12.0);
    }
    Ok(())
}

fn app(binary: &Path, count: usize, has_routers: bool) -> Result<Sandbox> {
    let sandbox = Sandbox::empty(binary)?;
    let write = |file: &str, text: &str| fs::write(sandbox.root.join(file), text);
    fs::create_dir_all(sandbox.root.join("src"))?;
    write("package.json", r#"{ "dependencies": { "express": "5.0.0" } }"#)?;
    write("src/lib.js", "export const auth = (req, res, next) => next(), load = (id) => id;\n")?;
    let mut main = format!("{IMPORTS}const app = express();\n");
    if has_routers {
        for at in 0..count / ROUTES_PER_ROUTER {
            let routes = routes(ROUTES_PER_ROUTER);
            let router =
                format!("{IMPORTS}const app = express.Router();\n{routes}export default app;\n");
            write(&format!("src/r{at}.js"), &router)?;
            main += &format!("import r{at} from './r{at}.js';\napp.use('/r{at}', r{at});\n");
        }
    } else {
        main += &routes(count);
    }
    write("src/index.js", &(main + "app.listen(3000);\n"))?;
    Ok(sandbox)
}

fn routes(count: usize) -> String {
    let handler = "async (req, res) => res.json(await load(req.params.id))";
    (0..count).map(|at| format!("app.get('/tea{at}/:id', auth, {handler});\n")).collect()
}
