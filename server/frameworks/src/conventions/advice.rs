//! What a handler that lacks its neighbours' guard is told: which guard, where it is, and what to copy.

use agentsmap_code::line_comment;
use agentsmap_db::{File, Finding, Remedy, project};
use agentsmap_protocol::{Code, Section};

use super::facts::Habit;
use super::habits::habit;
use super::members::{Mark, Member};
use crate::Db;

pub(super) struct Breach<'a> {
    pub mark: Mark<'a>,
    /// The folder, file or router in which the neighbours were counted.
    pub scope: &'a [String],
    /// Only the handlers that do more than read were counted.
    pub is_among_writers: bool,
    pub holders: Vec<&'a Member<'a>>,
    /// How many neighbours have another guard in its place.
    pub siblings: usize,
    pub neighbours: usize,
}

impl Breach<'_> {
    /// `is_for_all` says that every handler of the member's file or router lacks the guard.
    pub fn finding(
        &self,
        db: &dyn Db,
        app: File,
        section: Section,
        member: &Member<'_>,
        is_for_all: bool,
    ) -> Finding {
        let top = File::at(db, project::root(db));
        let Habit { name, has_kin, home, .. } = habit(db, top, self.mark, &self.holders);
        let (noun, unit) = match section {
            Section::Procedures => ("procedures", "router"),
            Section::Actions => ("actions", "file"),
            _ => ("handlers", "file"),
        };
        let noun = match (self.is_among_writers, section) {
            (false, _) => noun,
            (true, Section::Procedures) => "mutations",
            (true, _) => "writing handlers",
        };
        let scope = match (section, self.scope) {
            (Section::Procedures, []) => "the app".to_owned(),
            (Section::Procedures, router) => format!("the router `{}`", router.join(".")),
            (_, path) => {
                format!("`{}`", project::in_app(db, top, &app.path(db).join(path.join("/"))))
            }
        };
        let count = match self.holders.len() {
            all if all == self.neighbours => format!("The {all} other"),
            some => format!("{some} of the {} other", self.neighbours),
        };
        let source = match (home.as_str(), has_kin) {
            ("", _) => String::new(),
            (home, true) => format!(" or another check from `{home}`"),
            (home, false) => format!(" from `{home}`"),
        };
        let siblings = match self.siblings {
            0 => String::new(),
            1 => ", and 1 has another guard".to_owned(),
            count => format!(", and {count} have another guard"),
        };
        let (denial, above) = match (is_for_all, self.mark.form.wraps()) {
            (true, true) => (format!("None in this {unit} is"), "each"),
            (true, false) => (format!("None in this {unit} does"), "each"),
            (false, true) => ("This one is not".to_owned(), "it"),
            (false, false) => ("This one does not".to_owned(), "it"),
        };
        let model = self.model(member, &name);
        let file = project::relative(db, model.served.handler.place.file);
        let copy = match model.served.file == member.served.file {
            true => format!("`{}` in this file", label(section, model)),
            false => format!("`{file}`"),
        };
        let message = format!(
            "{count} {noun} in {scope} {} `{name}`{source}{siblings}. {denial}. Copy {copy}, or put `{} {}` above {above} if that is intended.",
            self.mark.form.verb(),
            line_comment(member.served.handler.place.file.name(db)).unwrap_or("//"),
            Code::SILENCER
        );
        let example = Remedy::Open {
            title: format!("Open {file}, to copy"),
            place: model.served.handler.place.clone(),
        };
        let guard = model.use_of(self.mark).and_then(|used| {
            let place = used.definition.place(db)?;
            Some(Remedy::Open { title: format!("Go to `{}`", used.name), place })
        });
        Finding::new(Code::BreaksConvention, member.served.handler.place.clone(), message)
            .with([example].into_iter().chain(guard))
    }

    /// The nearest neighbour that uses the guard by this name, at best for the same method.
    fn model(&self, member: &Member<'_>, name: &str) -> &Member<'_> {
        let distance = |other: &&&Member<'_>| {
            let shared = other.folders.iter().zip(&member.folders).take_while(|(a, b)| a == b);
            (
                other.use_of(self.mark).is_none_or(|it| it.name != name),
                other.path != member.path,
                std::cmp::Reverse(shared.count()),
                other.served.handler.method != member.served.handler.method,
                other.path.len(),
            )
        };
        self.holders.iter().min_by_key(distance).expect("a convention has holders")
    }
}

/// A handler as people name it, as in `GET /teas`.
fn label(section: Section, member: &Member<'_>) -> String {
    let method = member.served.handler.method.filter(|_| section == Section::Routes);
    let name = &member.served.name;
    method.map_or_else(|| name.clone(), |method| format!("{} {name}", method.as_str()))
}
