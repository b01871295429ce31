//! After each random edit, the cache, the daemon and the watcher give what a cold run gives, while
//! clients and daemons come and go.

use fastrand::Rng;

use super::{cases, save};
use crate::harness::{Editor, PAGE, Project, Watcher, block, tool};

const LIBRARIES: [&str; 3] = ["app/lib/text.ts", "app/lib/text.tsx", "app/lib/text/index.ts"];
const ROUTES: [&str; 3] = ["app/routes/api/a.ts", "app/routes/api/b/c.ts", "app/routes/api/d/c.ts"];

#[test]
fn the_cache_and_the_watcher_equal_a_cold_run() {
    for seed in 0..cases(1) {
        let rng = &mut Rng::with_seed(seed);
        let project = Project::app("");
        project.write(LIBRARIES[2], library(rng));
        project.write("shared/text.ts", library(rng));
        project.write("tsconfig.json", tsconfig("app/lib"));
        project.write("app/tools/brew.ts", importing_tool("brew"));
        project.write(ROUTES[1], "export * from '@text';");
        // The daemon's own saves must not stand in for those of the cached runs.
        let start = || {
            let mut command = project.command("watch --json");
            Watcher::with_command(
                &project,
                command.env("XDG_CACHE_HOME", project.path("../watcher")),
            )
        };
        let (mut watcher, mut editor) = (start(), None);

        for step in 0..16 {
            (0..rng.u8(1..4)).for_each(|_| edit(&project, rng));
            match rng.u8(..8) {
                0 => drop(std::mem::replace(&mut watcher, start())),
                1 | 2 => editor = editor.is_none().then(|| Editor::writing(&project)),
                #[cfg(unix)]
                3 => crate::harness::daemon::signal_daemon(&project, "KILL"),
                _ => {}
            }
            let place = format!("seed {seed}, step {step}");
            let cold = project.run("generate --stdout --no-cache").stdout;
            assert_eq!(project.run("generate --stdout").stdout, cold, "{place}");
            assert_eq!(project.run_alone("generate --stdout").stdout, cold, "{place}");
            let block = block(&cold);
            watcher.wait_for_manifest(&format!("{place}:\n{block}"), |text| text == block);
        }
    }
}

fn edit(project: &Project, rng: &mut Rng) {
    let files = rng.choice([LIBRARIES, ROUTES]).unwrap();
    let [from, to] = [(); 2].map(|()| rng.choice(files).unwrap());
    let name = rng.choice(["brew", "pour"]).unwrap();
    match rng.u8(..15) {
        0 | 1 => project.write(rng.choice(LIBRARIES).unwrap(), library(rng)),
        2 => save(project, "shared/text.ts", library(rng)),
        3 => save(project, rng.choice(ROUTES).unwrap(), "export * from '@text';"),
        4 => project.write(&format!("app/tools/{name}.ts"), importing_tool(name)),
        5 => project.write("tsconfig.json", tsconfig(rng.choice(["app/lib", "shared"]).unwrap())),
        6 => {
            let config = format!("export default {{ secrets: ['KEY_{}'] }};", rng.u8(..));
            project.write("patties.config.ts", config);
        }
        7 => {
            let style = rng.choice(["typescript", "json-schema"]).unwrap();
            project.write(".agents-md.json", format!(r#"{{ "schemaStyle": "{style}" }}"#));
        }
        8 if project.exists(from) => project.remove(from),
        9 if project.exists(from) => {
            std::fs::create_dir_all(project.path(to).parent().unwrap()).unwrap();
            project.rename(from, to);
        }
        10 | 11 => {
            let folder = rng.choice(["app/lib", "app/tools", "app/routes/api"]).unwrap();
            let away = format!("../{}", folder.replace('/', "-"));
            match (project.exists(folder), project.exists(&away)) {
                (true, false) => project.rename(folder, &away),
                (false, true) => project.rename(&away, folder),
                (true, true) => {
                    project.remove(folder);
                    project.rename(&away, folder);
                }
                (false, false) => {}
            }
        }
        12..=14 => [LIBRARIES[2], "shared/text.ts"].iter().for_each(|it| disguise(project, it)),
        _ => project.write(&format!("app/routes/{name}/{}.tsx", rng.u8(..)), PAGE),
    }
}

/// Changes what the file means in place, and keeps its size and its time of modification.
fn disguise(project: &Project, file: &str) {
    let Ok(time) = project.path(file).metadata().and_then(|it| it.modified()) else { return };
    let text = project.read(file);
    let (old, new) = if text.contains("tea") { ("tea", "rum") } else { ("rum", "tea") };
    let (from, to) = if text.contains("GET") { ("GET", "PUT") } else { ("PUT", "GET") };
    std::fs::write(project.path(file), text.replace(old, new).replace(from, to)).unwrap();
    let written = std::fs::File::options().write(true).open(project.path(file)).unwrap();
    written.set_modified(time).unwrap();
}

fn library(rng: &mut Rng) -> String {
    let method = rng.choice(["GET", "PUT", "POST"]).unwrap();
    format!("export const text = 'tea {}', {method} = () => 1;\n", rng.u8(..))
}

fn importing_tool(name: &str) -> String {
    tool(name, "import { text } from '@text';", "text.toUpperCase()")
}

fn tsconfig(folder: &str) -> String {
    format!(r#"{{ "compilerOptions": {{ "paths": {{ "@text": ["./{folder}/text"] }} }} }}"#)
}
