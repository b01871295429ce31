//! The state of one editor, and the loop that keeps it up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use agentsmap_analysis::{Content, FileSystem};
use agentsmap_engine::workspace::unsaved::{self, Claim, Reason};
use agentsmap_engine::workspace::{self, Disk};
use agentsmap_engine::{Buffers, Interrupt, Terms};
use agentsmap_protocol::lsp::{Options, Status, Unsaved};
use agentsmap_text::Text;
use tower_lsp_server::ls_types::request::{CodeLensRefresh, InlayHintRefreshRequest};
use tower_lsp_server::ls_types::{MessageType, PublishDiagnosticsParams, Uri};

use super::documents::Document;
use super::editor::Editor;
use super::positions::Encoding;
use super::project::Project;
use super::queue::{Queue, Tasks, survive};
use super::uris::{self, real_path};
use super::view::{Feature, InView, Names};
use super::wording::for_an_editor;

/// The diagnostics that the editor last got for each file.
pub type Published = BTreeMap<PathBuf, PublishDiagnosticsParams>;

pub struct Session {
    pub editor: Editor,
    pub queue: Queue<Self>,
    /// A keystroke raises it, which cancels the search for findings in the text before.
    pub typing: Interrupt,
    pub options: Options,
    pub names: Names,
    pub projects: Vec<Project>,
    /// The open documents that have unsaved edits. Any other follows the disk.
    pub buffers: Buffers,
    /// The files that the editor marks as modified, even if their text is unsent or equals the
    /// disk's.
    modified: BTreeSet<PathBuf>,
    /// The file that has the cursor.
    focused: Option<PathBuf>,
    claims: BTreeMap<(PathBuf, Reason), Claim>,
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
        typing: Interrupt,
    ) -> Self {
        Self {
            editor,
            typing,
            focused: None,
            queue,
            modified: real_paths(options.unsaved.as_deref().unwrap_or_default()),
            claims: BTreeMap::new(),
            is_opening: options.unsaved.is_none() && options.auto_write,
            options,
            names: Names { encoding, ..Names::default() },
            projects: Vec::new(),
            buffers: Buffers::new(),
            published: Published::new(),
            status: Status::default(),
            has_news: false,
        }
    }

    pub fn run(mut self, tasks: &Tasks<Self>) {
        let mut deadline = None;
        while tasks.run(&mut self, deadline) {
            self.typing.lower();
            let has_survived = survive(|| {
                self.advance();
                let has_news = std::mem::take(&mut self.has_news);
                if has_news && self.publish_diagnostics().is_none() {
                    self.has_news = true;
                } else {
                    self.publish_status(has_news);
                }
            });
            let deadlines = self.projects.iter().filter_map(Project::deadline);
            // After a panic, the same deadline would only bring the same panic.
            deadline =
                deadlines.chain(self.has_news.then(Instant::now)).min().filter(|_| has_survived);
        }
    }

    pub fn advance(&mut self) {
        self.claim_targets();
        for index in 0..self.projects.len() {
            self.advance_project(index);
        }
    }

    /// True if a pass has come.
    pub fn advance_project(&mut self, index: usize) -> bool {
        let project = &mut self.projects[index];
        let is_first = project.blocks.top.as_os_str().is_empty() && project.busy.is_none();
        let reading = is_first.then(|| self.editor.show_progress("reading the project"));
        let pass = project.advance();
        drop(reading);
        let show = || Some(self.editor.show_progress("running the app's modules"));
        project.busy =
            project.is_running_modules.then(|| project.busy.take().or_else(show)).flatten();
        let Some(pass) = pass else { return false };
        self.has_news = true;
        self.drop_saved_buffers();
        if self.projects[index].has_apps() {
            pass.notices.iter().for_each(|notice| self.warn(notice));
            self.offer_trust(index);
            self.claim_targets();
            self.write_blocks(index);
            self.refresh_lenses();
        }
        true
    }

    pub fn warn(&self, message: &str) {
        self.editor.say(MessageType::WARNING, &for_an_editor(message));
    }

    /// The files that must not be written on disk, each with the reason.
    pub fn in_editor(&self) -> BTreeMap<PathBuf, Reason> {
        let is_kept_here =
            |path: &&PathBuf| self.options.auto_write && self.names.documents.contains_key(*path);
        let focused =
            self.focused.iter().filter(is_kept_here).map(|it| (it.clone(), Reason::Focused));
        let unsaved =
            self.buffers.keys().chain(&self.modified).map(|it| (it.clone(), Reason::Unsaved));
        focused.chain(unsaved).collect()
    }

    pub fn set_unsaved(&mut self, unsaved: &Unsaved) {
        let old = self.in_editor();
        self.modified = real_paths(&unsaved.uris);
        self.focused = real_paths(unsaved.focused.as_slice()).pop_first();
        let new = self.in_editor();
        for (path, reason) in old.iter().filter(|(path, reason)| new.get(*path) != Some(reason)) {
            if *reason == Reason::Unsaved || self.projects.iter().any(|it| it.is_target(path)) {
                self.refresh(path);
            }
        }
    }

    pub fn finish_opening(&mut self) {
        if std::mem::take(&mut self.is_opening) {
            self.projects.iter_mut().for_each(Project::request_pass);
        }
    }

    /// Asks the project that holds `path`.
    pub fn ask_at<F: Feature>(&mut self, path: &Path, feature: F) -> Option<F::Answer> {
        self.ask(self.project_of(path)?, feature)
    }

    /// Asks a project, which then sees the editor's unsaved text.
    pub fn ask<F: Feature>(&mut self, index: usize, feature: F) -> Option<F::Answer> {
        self.ask_until(index, feature, &Interrupt::default())
    }

    pub fn ask_until<F: Feature>(
        &mut self,
        index: usize,
        feature: F,
        interrupt: &Interrupt,
    ) -> Option<F::Answer> {
        let project = &mut self.projects[index];
        let question = InView {
            feature,
            names: self.names.clone(),
            reach: project.reach(),
            unsaved: self.buffers.keys().cloned().collect(),
            is_provisional: project.is_provisional,
        };
        project.workspace.ask_on(&question, &Terms::followed(self.buffers.clone()), interrupt).ok()
    }

    /// Reads `path` again at once, without waiting for the watcher to report it.
    pub fn refresh(&mut self, path: &Path) {
        self.projects.iter_mut().for_each(|it| it.refresh(Some([path.to_path_buf()].into())));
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
            Some(uri) => {
                Vec::from_iter(uris::parse(uri).and_then(|uri| self.project_of(&real_path(&uri)?)))
            }
            None => (0..self.projects.len()).collect(),
        }
    }

    pub fn change_folders(&mut self, added: &[Uri], removed: &[Uri]) {
        let removed: Vec<PathBuf> = removed.iter().filter_map(uris::path).collect();
        self.names
            .folders
            .retain(|(_, given)| uris::path(given).is_some_and(|given| !removed.contains(&given)));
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
                self.buffers.insert(path.clone(), Text::decode(document.text.as_bytes()));
            }
            self.adopt(root);
        }
        if is_saved(&path, &document.text) {
            self.drop_buffer(&path);
            // An edit of the focused file waits until the editor has loaded what is on the disk.
            if self.focused.as_ref() == Some(&path)
                && self.projects.iter().any(|it| it.is_target(&path))
            {
                self.refresh(&path);
            }
        } else {
            self.buffers.insert(path.clone(), Text::decode(document.text.as_bytes()));
            // An editor asks again about the file that is typed in, but not about the others.
            if self.names.documents.keys().any(|open| *open != path) {
                self.refresh_lenses();
            }
        }
        self.names.documents.insert(path, document);
        self.has_news = true;
    }

    pub fn close_document(&mut self, uri: &Uri) {
        let Some(path) = real_path(uri) else { return };
        self.names.documents.remove(&path);
        // Some findings have another level in an open file.
        self.has_news = true;
        self.drop_buffer(&path);
    }

    pub fn save_document(&mut self, uri: &Uri) {
        self.buffers.retain(|path, _| real_path(uri).as_ref() != Some(path));
        self.file_changed(uri);
    }

    pub fn file_changed(&mut self, uri: &Uri) {
        if let Some(path) = real_path(uri) {
            self.refresh(&path);
        }
    }

    pub fn set_auto_write(&mut self, auto_write: bool) {
        self.options.auto_write = auto_write;
        self.projects.iter_mut().for_each(Project::request_pass);
    }

    /// Not every save comes with a `didSave`, and another program may write the same text.
    fn drop_saved_buffers(&mut self) {
        let saved = self.buffers.iter().filter(|(path, text)| is_saved(path, text.as_str()));
        for path in saved.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            self.drop_buffer(&path);
        }
    }

    fn drop_buffer(&mut self, path: &Path) {
        if self.buffers.remove(path).is_some() {
            self.refresh(path);
        }
    }

    /// Keeps other windows, `agentsmap watch` and hooks from writing beneath this editor's edits.
    fn claim_targets(&mut self) {
        let is_wanted = |(path, reason): &(PathBuf, Reason)| match reason {
            // `check --fix` also changes instructions that hold no block.
            Reason::Unsaved => {
                path.extension().is_some_and(|it| it == "md" || it == "mdc")
                    || self.projects.iter().any(|it| it.is_target(path))
            }
            Reason::Focused => self.projects.iter().any(|it| it.is_trusted() && it.is_target(path)),
        };
        let wanted: Vec<_> = self.in_editor().into_iter().filter(is_wanted).collect();
        self.claims.retain(|claim, _| wanted.contains(claim));
        for claim in wanted {
            if !self.claims.contains_key(&claim) {
                self.claims.extend(unsaved::claim(&claim.0, claim.1).map(|lock| (claim, lock)));
            }
        }
    }

    fn adopt(&mut self, root: PathBuf) {
        if self.projects.iter().all(|project| project.root != root) {
            let vouched = self.names.vouching(&root, self.options.evaluate);
            let queue = self.queue.clone();
            let wake = move || queue.tell(|_| {});
            self.projects.push(Project::open(root, vouched, self.options.opt_in, wake));
            // This runs before any request is answered, so that trust is known and Bun has started.
            self.advance();
        }
    }

    fn refresh_lenses(&self) {
        if self.projects.iter().all(|it| !it.has_apps()) && self.published.is_empty() {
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
    uris.iter().filter_map(|uri| real_path(&uris::parse(uri)?)).collect()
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
pub fn has_same_lines(saved: &str, open: &str) -> bool {
    let open = open.trim_start_matches('\u{feff}');
    let ascii = |text: &str| text.chars().filter(char::is_ascii).collect::<String>();
    saved.lines().eq(open.lines())
        || saved.contains(char::REPLACEMENT_CHARACTER)
            && ascii(saved).lines().eq(ascii(open).lines())
}
