use agentsmap_protocol::evaluation::{Outcome, Reply, Task};
use xxhash_rust::xxh3::xxh3_64;

use crate::project::Project;

fn names(project: &Project, reply: &Reply) -> Vec<String> {
    reply.loaded.iter().map(|file| project.name(&file.path)).collect()
}

#[test]
fn files_come_with_hashes_and_resolved_imports() {
    let project = Project::new(
        r#"//- tsconfig.json
           { "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }
           //- tool.ts
           import "node:os"; import "path"; import "bun"; import "zod"; import "@/a";
           import type { T } from "./types.ts";
           export default {};
           //- types.ts
           //- lib/a.ts
           import "../tool.ts"; import data from "./data.json"; data.x;
           //- lib/data.json
           {}"#,
    );
    project.write("lib/data.json", &format!("[{}0]", "1234, ".repeat(999)));
    let reply = project.replies(Task::Tool, &["tool.ts"]).remove(0);
    assert_eq!(names(&project, &reply), ["tool.ts", "lib/a.ts", "lib/data.json"]);
    for file in &reply.loaded {
        assert_eq!(file.hash, Some(xxh3_64(&std::fs::read(&file.path).unwrap())));
    }
    let imports = &reply.loaded[0].imports;
    assert_eq!(imports.len(), 2, "{imports:?}");
    assert_eq!(imports[0].0, "zod");
    assert_eq!(imports[1], ("@/a".into(), Some(project.path("lib/a.ts"))));
}

#[test]
fn a_timeout_and_a_failure_know_their_files() {
    let mut project = Project::new(
        "//- spins.ts
         import './loop.ts';
         //- loop.ts
         for (;;);
         //- misses.ts
         import './gone.ts';
         //- computes.ts
         await import(['.', 'throws.ts'].join('/'));
         //- throws.ts
         throw new Error('no');
         //- computes-gone.ts
         await import(['.', 'gone.ts'].join('/'));",
    );
    project.environment.timeout_ms = 2000;
    let replies =
        project.replies(Task::Job, &["spins.ts", "misses.ts", "computes.ts", "computes-gone.ts"]);
    assert_eq!(replies[0].outcome, Outcome::TimedOut);
    assert_eq!(names(&project, &replies[0]), ["spins.ts", "loop.ts"]);
    assert_eq!(replies[1].loaded[0].imports, [("./gone.ts".into(), None)]);
    assert_eq!(names(&project, &replies[2]), ["computes.ts", "throws.ts"]);
    assert_eq!(replies[3].loaded[0].imports, [("./gone.ts".into(), None)]);
}

#[test]
fn a_file_that_changes_during_the_run_has_no_hash() {
    let project = Project::new(
        "//- a.ts
         import './b.ts'; await Bun.write('b.ts', '// new'); export default {};
         //- b.ts
         // old",
    );
    let loaded = project.replies(Task::Job, &["a.ts"]).remove(0).loaded;
    assert_eq!(loaded.iter().map(|file| file.hash.is_some()).collect::<Vec<_>>(), [true, false]);
}
