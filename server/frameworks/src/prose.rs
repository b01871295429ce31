//! What a framework or a library tells a reader, in pieces that hold no markup.

use agentsmap_db::{File, project};

use crate::Db;

/// Joins text, other prose and options of either into one [`Prose`].
macro_rules! prose {
    ($($phrase:expr),* $(,)?) => {{
        let mut prose = $crate::Prose::default();
        $($crate::prose::Phrase::add_to(&$phrase, &mut prose);)*
        prose
    }};
}

/// A [`Piece::Code`], from the arguments of `format!`.
macro_rules! code {
    ($($arguments:tt)*) => {
        $crate::Prose::from($crate::Piece::Code(format!($($arguments)*)))
    };
}

pub(crate) use {code, prose};

/// A part of a sentence, or several sentences.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Prose(Vec<Piece>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// Code or a path as the wording spells it, perhaps with the app's folders filled in.
    Code(String),
    /// A path or a name that was found in the project, and so may hold any character.
    Name(String),
}

impl Prose {
    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    pub(crate) fn name(name: &str) -> Self {
        Piece::Name(name.to_owned()).into()
    }

    /// The path of `file` from the app at `root`.
    pub(crate) fn path(db: &dyn Db, root: File, file: File) -> Self {
        Piece::Name(project::in_app(db, root, file.path(db))).into()
    }

    pub(crate) fn join(items: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        items.into_iter().reduce(|all, item| prose![all, separator, item]).unwrap_or_default()
    }
}

impl From<Piece> for Prose {
    fn from(piece: Piece) -> Self {
        Self(vec![piece])
    }
}

/// What `prose!` takes.
pub(crate) trait Phrase {
    fn add_to(&self, prose: &mut Prose);
}

impl Phrase for str {
    fn add_to(&self, prose: &mut Prose) {
        prose.0.push(Piece::Text(self.to_owned()));
    }
}

impl Phrase for Prose {
    fn add_to(&self, prose: &mut Prose) {
        prose.0.extend_from_slice(&self.0);
    }
}

impl<T: Phrase> Phrase for Option<T> {
    fn add_to(&self, prose: &mut Prose) {
        self.iter().for_each(|phrase| phrase.add_to(prose));
    }
}

impl<T: Phrase + ?Sized> Phrase for &T {
    fn add_to(&self, prose: &mut Prose) {
        (**self).add_to(prose);
    }
}
