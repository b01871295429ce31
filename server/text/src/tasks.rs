//! The targets of a Makefile, and the recipes of a justfile.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Runner {
    Make,
    Just,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Tasks<'a> {
    pub list: Vec<Task<'a>>,
    /// The file may define further tasks, through an include, a variable or a pattern.
    pub is_partial: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Task<'a> {
    pub name: &'a str,
    pub needs_arguments: bool,
    /// The tasks that run before it.
    pub needs: Vec<&'a str>,
    /// The lines of its recipe, with their indents.
    pub body: Vec<&'a str>,
}

const INCLUDES: &[&str] =
    &["include", "-include", "sinclude", "import", "import?", "mod", "mod?", "$(eval", "$(foreach"];

impl Runner {
    pub fn file_names(self) -> &'static [&'static str] {
        match self {
            Self::Make => &["GNUmakefile", "makefile", "Makefile"],
            Self::Just => &["justfile", "Justfile", ".justfile"],
        }
    }

    pub fn tasks(self, text: &str) -> Tasks<'_> {
        let mut tasks = Tasks::default();
        // Where the tasks of the last rule start, since one rule may have several.
        let mut rule = 0;
        for line in
            joined_lines(text).filter(|it| !it.starts_with(['#', '[']) && !it.trim().is_empty())
        {
            let first_word = line.split_whitespace().next().unwrap_or_default();
            if line.starts_with([' ', '\t']) {
                // Only a tab starts a recipe for make, so within a condition these may be indented.
                tasks.is_partial |= self == Self::Make
                    && line.starts_with(' ')
                    && (INCLUDES.contains(&first_word) || first_word.ends_with(':'));
                tasks.list[rule..].iter_mut().for_each(|task| task.body.push(line.trim_end()));
                continue;
            }
            rule = tasks.list.len();
            tasks.is_partial |= INCLUDES.contains(&first_word);
            let Some((head, rest)) = line.split_once(':') else { continue };
            let is_assignment = rest.trim_start_matches(':').starts_with('=');
            let words: Vec<&str> = head.split_whitespace().filter(|word| *word != "\\").collect();
            match (self, &words[..]) {
                (Self::Just, ["alias", name]) => tasks.add(name, false, rest),
                _ if is_assignment => {}
                (Self::Just, [name, parameters @ ..]) => {
                    let is_required = |it: &&str| !it.contains(['=', '*']);
                    tasks.add(
                        name.trim_start_matches('@'),
                        parameters.iter().any(is_required),
                        rest,
                    );
                }
                (Self::Make, names) if !head.contains('=') => {
                    // A pattern with an extension, such as `%.o`, stands for files and not for tasks.
                    tasks.is_partial |= head.contains('$')
                        || head.contains('%') && !head.contains('.')
                        || names == [".DEFAULT"];
                    names.iter().for_each(|name| tasks.add(name, false, rest));
                }
                _ => {}
            }
        }
        tasks
    }
}

/// A line that ends in a backslash goes on in the next.
fn joined_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut is_continued = false;
    text.split(move |letter| {
        let ends_line = letter == '\n' && !is_continued;
        is_continued = letter == '\\' || (is_continued && letter == '\r');
        ends_line
    })
}

impl<'a> Tasks<'a> {
    fn add(&mut self, name: &'a str, needs_arguments: bool, after_colon: &'a str) {
        let needs =
            after_colon.trim_start_matches([':', '=']).split('#').next().unwrap_or_default();
        let needs = needs.split_whitespace().filter(|word| *word != "\\").collect();
        self.list.push(Task { name, needs_arguments, needs, body: Vec::new() });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A `!` marks a task that needs arguments, and a final `…` a partial list.
    fn names(runner: Runner, text: &str) -> String {
        let Tasks { list, is_partial } = runner.tasks(text);
        let names = list
            .iter()
            .map(|it| format!("{}{}", it.name, if it.needs_arguments { "!" } else { "" }));
        names.chain(is_partial.then(|| "…".to_owned())).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_variable_is_no_target() {
        let text =
            "URL = http://a\r\nA := 1\r\nB ::= 2\r\nbuild test: a\r\n\tb: c\r\nimport-data::\r\n";
        assert_eq!(names(Runner::Make, text), "build test import-data");
    }

    #[test]
    fn an_include_or_a_pattern_may_define_more() {
        assert_eq!(names(Runner::Make, "-include a.mk\nall:"), "all …");
        assert_eq!(names(Runner::Make, "run-%:"), "run-% …");
        assert_eq!(names(Runner::Make, ".DEFAULT:"), ".DEFAULT …");
        assert_eq!(names(Runner::Make, "a \\\r\n  b: c\r\nd:"), "a b d");
        assert_eq!(names(Runner::Make, "%.o: %.c"), "%.o");
        assert_eq!(names(Runner::Just, "mod docs"), "…");
    }

    #[test]
    fn each_target_of_a_rule_has_its_recipe() {
        let text = "a b: c d # Both.\r\n\tone\r\n\r\n# Then:\r\n\ttwo\r\nX = 1\r\n\tthree\r\n";
        let tasks = Runner::Make.tasks(text).list;
        let recipes = Vec::from_iter(tasks.iter().map(|it| (it.needs.join(" "), it.body.concat())));
        assert_eq!(recipes, vec![("c d".to_owned(), "\tone\ttwo".to_owned()); 2]);
    }

    #[test]
    fn a_parameter_is_no_recipe() {
        let text =
            "a := 'b'\nalias t := test\n[group: 'x']\n@test *args:\nship $to:\ndev port='1':";
        assert_eq!(names(Runner::Just, text), "t test ship! dev");
    }
}
