//! Parsing on several threads, ahead of the queries that need the facts.

use std::sync::atomic::{AtomicUsize, Ordering};

use agentsmap_code::{imports, module};
use agentsmap_db::project;
use agentsmap_frameworks::Source;
use agentsmap_frameworks::apps::{self, AppId};
use tracing::{debug_span, info_span};

use crate::Database;

/// A thread that runs queries needs this much stack for code that is nested up to the limits.
pub const STACK_BYTES: usize = 64 << 20;

impl Database {
    /// Reads and parses the apps' sources on `threads` threads.
    pub fn prefetch(&self, threads: usize) {
        let sources = apps::all(self).iter().flat_map(|app| {
            app.framework().sources(self, app.root).into_iter().map(move |source| (*app, source))
        });
        let sources: Vec<_> = info_span!("walk").in_scope(|| sources.collect());
        let _span = info_span!("parse", files = sources.len(), threads).entered();
        prefetch(self, &sources, threads);
    }

    /// Works out each app's facts now, so that the time shows under that app's name.
    pub fn model_apps(&self) {
        for &app in apps::all(self) {
            let _span = info_span!("model", app = %project::relative(self, app.root)).entered();
            apps::model(self, app);
        }
    }
}

fn prefetch(db: &Database, sources: &[(AppId, Source)], threads: usize) {
    let next = AtomicUsize::new(0);
    let work = |db: &Database| {
        while let Some(&(app, Source { file, is_item })) =
            sources.get(next.fetch_add(1, Ordering::Relaxed))
        {
            let _span = debug_span!("file", path = %project::relative(db, file)).entered();
            if is_item {
                module(db, file);
            }
            imports(db, file);
            apps::prefetch(db, app, file);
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
