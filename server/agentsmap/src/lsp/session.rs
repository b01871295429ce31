//! The state of one editor, and the loop that keeps it up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_analysis::{Content, FileSystem};
use agentsmap_engine::workspace::unsaved::{self, Claim};
use agentsmap_engine::workspace::{self, Disk};
use agentsmap_engine::{Drafts, Shared};
use agentsmap_protocol::lsp::{Options, Status};
use agentsmap_text::Text;
use tower_lsp::lsp_types::request::{CodeLensRefresh, InlayHintRefreshRequest};
use tower_lsp::lsp_types::{MessageType, PublishDiagnosticsParams, Url};

use super::documents::Document;
use super::editor::Editor;
use super::positions::Encoding;
use super::project::Project;
use super::queue::{Queue, Tasks, survive};
use super::view::{Names, View, real_path};
use super::wording::for_an_editor;

/// The diagnostics that the editor last got for each file.
pub type Published = BTreeMap<PathBuf, PublishDiagnosticsParams>;

pub struct Session {
    pub editor: Editor,
    pub queue: Queue<Self>,
    /// The daemon's engine, if the session runs there.
    shared: Option<Arc<Shared>>,
    pub options: Options,
    pub names: Names,
    pub projects: Vec<Project>,
    /// The open documents that have unsaved edits. Any other follows the disk.
    pub drafts: Drafts,
    /// The files that the editor marks as modified, even if their text is unsent or equals the
    /// disk's.
    modified: BTreeSet<PathBuf>,
    claims: BTreeMap<PathBuf, Claim>,
    /// The editor may have unsaved edits that it has not sent yet.
    pub is_opening: bool,
    pub published: Published,
    pub status: Status,
    /// What the editor shows may be out of date.
    has_news: bool,
}

impl Session {
    pub fn new(
        editor: Editor,
        queue: Queue<Self>,
        options: Options,
        encoding: Encoding,
        shared: Option<Arc<Shared>>,
    ) -> Self {
        Self {
            editor,
            shared,
            queue,
            modified: real_paths(options.unsaved.as_deref().unwrap_or_default()),
            claims: BTreeMap::new(),
            is_opening: options.unsaved.is_none() && options.auto_write,
            options,
            names: Names { encoding, ..Names::default() },
            projects: Vec::new(),
            drafts: Drafts::new(),
            published: Published::new(),
            status: Status::default(),
            has_news: false,
        }
    }

    pub fn run(mut self, tasks: &Tasks<Self>) {
        let mut deadline = None;
        while tasks.run(&mut self, deadline) {
            let has_survived = survive(|| {
                self.advance();
                let has_news = std::mem::take(&mut self.has_news);
                if has_news {
                    self.publish_diagnostics();
                }
                self.publish_status(has_news);
            });
            // After a panic, the same deadline would only bring the same panic.
            deadline = self
                .projects
                .iter()
                .filter_map(|project| project.member.live().deadline())
                .min()
                .filter(|_| has_survived);
            self.projects.iter_mut().for_each(|project| project.member.end_turn());
        }
    }

    pub fn advance(&mut self) {
        self.claim_unsaved_targets();
        for index in 0..self.projects.len() {
            let unsaved = self.unsaved();
            let project = &mut self.projects[index];
            let pass = project.advance(self.options.auto_write && !self.is_opening, &unsaved);
            project.busy = match project.member.live().engine().is_idle() {
                true => None,
                false => project
                    .busy
                    .take()
                    .or_else(|| Some(self.editor.show_progress("running the app's modules"))),
            };
            let Some(pass) = pass else { continue };
            self.has_news = true;
            self.drop_saved_drafts();
            if self.projects[index].has_apps() {
                for notice in &pass.notices {
                    self.editor.say(MessageType::WARNING, &for_an_editor(notice));
                }
                self.offer_trust(index);
                self.finish_requested_write(index);
                self.refresh_lenses();
            }
        }
        self.claim_unsaved_targets();
    }

    /// The files that must not be written on disk.
    pub fn unsaved(&self) -> BTreeSet<PathBuf> {
        self.drafts.keys().chain(&self.modified).cloned().collect()
    }

    pub fn set_modified(&mut self, uris: &[String]) {
        let old = std::mem::replace(&mut self.modified, real_paths(uris));
        for path in old.difference(&self.modified) {
            self.projects.iter_mut().for_each(|project| project.refresh(path));
        }
    }

    pub fn finish_opening(&mut self) {
        if std::mem::take(&mut self.is_opening) {
            self.projects.iter_mut().for_each(|project| project.member.live_mut().request_pass());
        }
    }

    /// The project that holds `path`, with unsaved text.
    pub fn view_of(&mut self, path: &Path) -> Option<View<'_>> {
        let index = self.project_of(path)?;
        Some(self.view(index))
    }

    pub fn view(&mut self, index: usize) -> View<'_> {
        let Project { member, is_provisional, reach, .. } = &mut self.projects[index];
        View {
            reach,
            drafts: &self.drafts,
            db: member.live_mut().with_drafts(&self.drafts),
            names: &self.names,
            is_provisional: *is_provisional,
        }
    }

    /// Finds the innermost project that holds `path`. If only one project is open, it also gets
    /// files outside it, which it may import.
    pub fn project_of(&self, path: &Path) -> Option<usize> {
        let holders =
            self.projects.iter().enumerate().filter(|(_, project)| path.starts_with(&project.root));
        let innermost = holders.max_by_key(|(_, project)| project.root.components().count());
        innermost.map(|(index, _)| index).or((self.projects.len() == 1).then_some(0))
    }

    /// The project that holds `uri`; without one, all.
    pub fn projects_in(&self, uri: Option<&str>) -> Vec<usize> {
        match uri {
            Some(uri) => Vec::from_iter(
                Url::parse(uri).ok().and_then(|uri| self.project_of(&real_path(&uri)?)),
            ),
            None => (0..self.projects.len()).collect(),
        }
    }

    pub fn change_folders(&mut self, added: &[Url], removed: &[Url]) {
        let removed: Vec<PathBuf> =
            removed.iter().filter_map(|uri| uri.to_file_path().ok()).collect();
        self.names
            .folders
            .retain(|(_, given)| given.to_file_path().is_ok_and(|given| !removed.contains(&given)));
        self.names
            .folders
            .extend(added.iter().filter_map(|uri| Some((real_path(uri)?, uri.clone()))));
        let roots: Vec<PathBuf> = self
            .names
            .folders
            .iter()
            .filter_map(|(real, _)| workspace::find_root(real).ok())
            .collect();
        self.projects.retain(|project| roots.contains(&project.root));
        for project in &mut self.projects {
            project.vouched = self.names.vouching(&project.root, self.options.evaluate);
        }
        roots.into_iter().for_each(|root| self.adopt(root));
        self.has_news = true;
    }

    pub fn update_document(&mut self, document: Document) {
        let Some(path) = real_path(&document.uri) else { return };
        if self.names.folders.is_empty()
            && !self.names.documents.contains_key(&path)
            && let Ok(root) = workspace::find_root(&path)
        {
            // Opening a project may write its block, so the unsaved text must be recorded first.
            if !is_saved(&path, &document.text) {
                self.drafts.insert(path.clone(), Text::decode(document.text.as_bytes()));
            }
            self.adopt(root);
        }
        if is_saved(&path, &document.text) {
            self.drop_draft(&path);
        } else {
            self.drafts.insert(path.clone(), Text::decode(document.text.as_bytes()));
            // An editor asks again about the file that is typed in, but not about the others.
            if self.names.documents.keys().any(|open| *open != path) {
                self.refresh_lenses();
            }
        }
        self.names.documents.insert(path, document);
        self.has_news = true;
    }

    pub fn close_document(&mut self, uri: &Url) {
        let Some(path) = real_path(uri) else { return };
        self.names.documents.remove(&path);
        self.drop_draft(&path);
    }

    pub fn save_document(&mut self, uri: &Url) {
        self.drafts.retain(|path, _| real_path(uri).as_ref() != Some(path));
        self.file_changed(uri);
    }

    pub fn file_changed(&mut self, uri: &Url) {
        if let Some(path) = real_path(uri) {
            self.projects.iter_mut().for_each(|project| project.refresh(&path));
        }
    }

    pub fn set_auto_write(&mut self, auto_write: bool) {
        self.options.auto_write = auto_write;
        self.projects.iter_mut().for_each(|project| project.member.live_mut().request_pass());
    }

    /// Not every save comes with a `didSave`, and another program may write the same text.
    fn drop_saved_drafts(&mut self) {
        let saved = self.drafts.iter().filter(|(path, text)| is_saved(path, text.as_str()));
        for path in saved.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            self.drop_draft(&path);
        }
    }

    fn drop_draft(&mut self, path: &Path) {
        if self.drafts.remove(path).is_some() {
            self.projects.iter_mut().for_each(|project| project.refresh(path));
        }
    }

    /// Keeps other windows, and `agentsmap watch`, from writing beneath this editor's edits.
    fn claim_unsaved_targets(&mut self) {
        let mut paths = self.unsaved();
        paths.retain(|path| self.projects.iter().any(|project| project.targets.contains(path)));
        self.claims.retain(|path, _| paths.contains(path));
        for path in paths {
            if !self.claims.contains_key(&path) {
                self.claims.extend(unsaved::claim(&path).map(|claim| (path, claim)));
            }
        }
    }

    fn adopt(&mut self, root: PathBuf) {
        if self.projects.iter().all(|project| project.root != root) {
            let vouched = self.names.vouching(&root, self.options.evaluate);
            let queue = self.queue.clone();
            let shared = self.shared.clone().filter(|shared| shared.root() == root);
            self.projects.push(Project::open(
                root,
                vouched,
                self.options.opt_in,
                shared,
                move || queue.tell(|_| {}),
            ));
            // This runs before any request is answered, so that trust is known and Bun has started.
            self.advance();
        }
    }

    fn refresh_lenses(&self) {
        if !self
            .projects
            .iter()
            .any(|it| it.has_apps() || it.member.live().engine().db().has_documents())
        {
            return;
        }
        if self.editor.can("/workspace/codeLens/refreshSupport") {
            self.editor.request::<CodeLensRefresh>((), drop);
        }
        if self.options.inlay_hints && self.editor.can("/workspace/inlayHint/refreshSupport") {
            self.editor.request::<InlayHintRefreshRequest>((), drop);
        }
    }
}

fn real_paths(uris: &[String]) -> BTreeSet<PathBuf> {
    uris.iter().filter_map(|uri| real_path(&Url::parse(uri).ok()?)).collect()
}

fn is_saved(path: &Path, open: &str) -> bool {
    match Disk.read(path) {
        Content::Text(saved) => has_same_lines(saved.as_str(), open),
        Content::Missing => open.trim().is_empty(),
        Content::TooLarge | Content::Unreadable(_) => true,
    }
}

/// Editors even out line endings, and add the last one, without calling that an edit. They also
/// decode legacy encodings, of which we can compare only the ASCII.
fn has_same_lines(saved: &str, open: &str) -> bool {
    let open = open.trim_start_matches('\u{feff}');
    let ascii = |text: &str| text.chars().filter(char::is_ascii).collect::<String>();
    saved.lines().eq(open.lines())
        || saved.contains(char::REPLACEMENT_CHARACTER)
            && ascii(saved).lines().eq(ascii(open).lines())
}
