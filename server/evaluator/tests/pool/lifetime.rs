use std::fs;

use agentsmap_protocol::evaluation::Task;

use crate::project::{Project, eventually, named};

/// A stand-in for Zod that tells when a spare has loaded it, and with which contents.
fn install_zod(project: &Project, version: &str) {
    let source = format!(
        "export const version = '{version}', pid = String(process.pid);
         require('fs').writeFileSync('warm-{version}', pid);"
    );
    project.write("node_modules/zod/index.js", &source);
}

fn wait_for(project: &Project, name: &str) -> String {
    eventually(|| fs::read_to_string(project.path(name)).ok().filter(|text| !text.is_empty()))
}

#[test]
fn a_spare_is_used_once_and_replaced() {
    let project =
        Project::new("//- a.ts\nimport { pid } from 'zod'; export default { name: pid };");
    install_zod(&project, "1");
    project.pool.keep_warm(&project.environment);
    let mut seen = Vec::new();
    for _ in 0..2 {
        let spare = wait_for(&project, "warm-1");
        assert!(!seen.contains(&spare));
        fs::remove_file(project.path("warm-1")).unwrap();
        assert_eq!(project.outcomes(Task::Job, &["a.ts"]), [named(&spare)]);
        seen.push(spare);
    }
}

#[test]
fn a_spare_of_another_generation_is_not_used() {
    let mut project =
        Project::new("//- a.ts\nimport { version } from 'zod'; export default { name: version };");
    install_zod(&project, "1");
    project.pool.keep_warm(&project.environment);
    wait_for(&project, "warm-1");
    install_zod(&project, "2");
    project.environment.generation += 1;
    assert_eq!(project.outcomes(Task::Job, &["a.ts"]), [named("2")]);
}

#[test]
fn a_cancelled_request_gets_no_reply_and_holds_up_no_other() {
    let project = Project::new(
        "//- waits.ts
         while (!(await Bun.file('go').exists())) await Bun.sleep(10);
         export default {};",
    );
    project.submit(Task::Job, &["waits.ts"; 4]);
    project.pool.cancel(vec![1, 2]);
    project.write("go", "");
    let mut answered = [project.next().0, project.next().0];
    answered.sort_unstable();
    assert_eq!(answered, [0, 3]);
    project.submit(Task::Job, &["waits.ts"]);
    assert_eq!(project.next().0, 0);
}

#[cfg(unix)]
mod processes {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;
    use std::process::{Command, Stdio};

    use agentsmap_evaluator::Bun;

    use super::*;
    use crate::project::bun;

    const SPINS: &str = "//- spins.ts
        require('fs').writeFileSync('worker', `${process.pid} ${process.argv[1]}`);
        for (;;);";

    fn wait_for_end(id: &str) {
        eventually(|| {
            // A process that nobody has waited for yet is dead, but still listed.
            #[cfg(target_os = "linux")]
            let state = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
            #[cfg(not(target_os = "linux"))]
            let state = Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
            #[cfg(not(target_os = "linux"))]
            let state = format!(" {}", String::from_utf8_lossy(&state));
            (state.trim().is_empty() || state.contains(" Z")).then_some(())
        });
    }

    #[test]
    fn a_spare_that_died_is_passed_over() {
        let project = Project::new("//- a.ts\nexport default { name: 'a' };");
        install_zod(&project, "1");
        project.pool.keep_warm(&project.environment);
        let spare = wait_for(&project, "warm-1");
        // SAFETY: `kill` touches no memory.
        unsafe { libc::kill(spare.parse().unwrap(), libc::SIGKILL) };
        wait_for_end(&spare);
        assert_eq!(project.outcomes(Task::Job, &["a.ts"]), [named("a")]);
    }

    #[test]
    fn cancelling_kills_a_spinning_worker_and_spares_the_rest() {
        let mut project =
            Project::new(&format!("{SPINS}\n//- a.ts\nexport default {{ name: 'a' }};"));
        project.environment.timeout_ms = 3_600_000;
        project.submit(Task::Job, &["spins.ts", "a.ts"]);
        let worker = wait_for(&project, "worker");
        project.pool.cancel(vec![0, 99]);
        wait_for_end(worker.split_once(' ').unwrap().0);
        let (id, reply) = project.next();
        assert_eq!((id, reply.unwrap().outcome), (1, named("a")));
        assert_eq!(project.outcomes(Task::Job, &["a.ts"]), [named("a")]);
    }

    #[test]
    fn dropping_the_pool_leaves_nothing() {
        let project = Project::new(SPINS);
        project.submit(Task::Job, &["spins.ts"]);
        let worker = wait_for(&project, "worker");
        let (id, script) = worker.split_once(' ').unwrap();
        drop(project);
        assert!(!Path::new(script).parent().unwrap().exists());
        wait_for_end(id);
    }

    /// Runs itself as the parent that is killed. Its Bun lacks `--no-orphans`, as on Windows.
    #[test]
    fn a_spinning_worker_ends_when_its_parent_is_killed() {
        if let Some(path) = std::env::var_os("BUN_OF_DOOMED_PARENT") {
            let project = Project::with_bun(SPINS, Bun { path: path.into() });
            project.submit(Task::Job, &["spins.ts"]);
            println!("\nworker {}", wait_for(&project, "worker"));
            drop(project.next());
            return;
        }
        let temp = tempfile::tempdir().unwrap();
        let wrapper = temp.path().join("bun");
        let script = format!("#!/bin/sh\nshift 3\nexec '{}' \"$@\"\n", bun().path.display());
        fs::write(&wrapper, script).unwrap();
        fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
        let mut parent = Command::new(std::env::current_exe().unwrap())
            .args(["a_spinning_worker_ends_when_its_parent_is_killed", "--nocapture"])
            .env("BUN_OF_DOOMED_PARENT", wrapper)
            .env("TMPDIR", temp.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(parent.stdout.take().unwrap()).lines().map(Result::unwrap);
        let line = lines.find(|line| line.starts_with("worker ")).unwrap();
        parent.kill().unwrap();
        parent.wait().unwrap();
        wait_for_end(line.split(' ').nth(1).unwrap());
    }
}
