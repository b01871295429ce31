//! Parsing on several threads, ahead of the queries that need the facts.

use std::sync::atomic::{AtomicUsize, Ordering};

use agentsmap_claims as claims;
use agentsmap_code::{imports, may_read_env, module};
use agentsmap_db::{File, project};
use agentsmap_frameworks::Source;
use agentsmap_frameworks::apps::{self, AppId};
use rustc_hash::FxHashSet;
use tracing::{debug_span, info_span};

use crate::Database;

/// A thread that runs queries needs this much stack for code that is nested up to the limits.
pub const STACK_BYTES: usize = 64 << 20;

impl Database {
    /// Reads and parses the apps' sources on `threads` threads.
    pub fn prefetch(&self, threads: usize) {
        let sources = apps::all(self).iter().flat_map(|app| {
            app.framework()
                .reach(self, app.root)
                .sources
                .into_iter()
                .map(move |source| (*app, source))
        });
        let mut sources: Vec<_> = info_span!("walk").in_scope(|| sources.collect());
        let _span = info_span!("parse", files = sources.len(), threads).entered();
        let mut seen: FxHashSet<File> = sources.iter().map(|(_, source)| source.file).collect();
        // Each round takes the files that those of the last one import.
        while !sources.is_empty() {
            prefetch(self, &sources, threads);
            let imported = sources.iter().flat_map(|(app, source)| {
                imports(self, source.file).iter().map(|&file| (*app, Source::plain(file)))
            });
            sources = imported.filter(|(_, source)| seen.insert(source.file)).collect();
        }
    }

    /// Works out the plan on this thread, and meanwhile checks the hand-written text on another.
    pub fn plan_beside_claims(&self) {
        std::thread::scope(|scope| {
            let db = self.clone();
            let check = move || {
                Self::unless_cancelled(|| {
                    for document in claims::instruction_files(&db) {
                        claims::findings(&db, *document);
                    }
                })
            };
            let checker =
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, check);
            self.plan();
            // The checks go through the files from the front, so this thread helps from the back.
            let is_busy = || checker.as_ref().is_ok_and(|it| !it.is_finished());
            let files = if is_busy() { claims::files_to_index(self) } else { Vec::new() };
            for file in files.into_iter().rev().take_while(|_| is_busy()) {
                agentsmap_index::words(self, file);
            }
        });
    }

    pub fn model_apps(&self) {
        for &app in apps::all(self) {
            apps::model(self, app);
        }
    }
}

fn prefetch(db: &Database, sources: &[(AppId, Source)], threads: usize) {
    let next = AtomicUsize::new(0);
    let work = |db: &Database| {
        while let Some(&(app, source @ Source { file, is_item, .. })) =
            sources.get(next.fetch_add(1, Ordering::Relaxed))
        {
            let _span = debug_span!("file", path = %project::relative(db, file)).entered();
            imports(db, file);
            if is_item || may_read_env(db, file) {
                module(db, file);
            }
            apps::prefetch(db, app, source);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let db = db.clone();
            // Without the thread, this one does the work.
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || work(&db))
                .ok();
        }
        work(db);
    });
}
