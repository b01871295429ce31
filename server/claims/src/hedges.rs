//! Words by which a sentence shows that what it names need not exist. Nearly all are English.

use crate::sentence::{Sentence, has_any, is_one_of, is_unreadable, words};

/// How far the words around a name excuse it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    #[default]
    None,
    /// The words excuse a missing file, which may be made later, but not a missing command.
    Files,
    /// It may be an example, gone, yet to come or another project's, so it counts only if the project
    /// had it when its line was written.
    Unproven,
    /// The words forbid it, or tell of the past, so they stay true when it goes.
    All,
}

impl Doubt {
    pub fn beyond_files(self) -> Self {
        if self == Self::Files { Self::None } else { self }
    }
}

// In each list, `|` separates the phrases.
const ABSENT: &str = "absent|archived|deleted|deprecated|dropped|former|formerly|gone|no longer|\
    obsolete|previously|removed|renamed|replaced|replaces|retired|used to be|used to live|\
    not exist|doesn't exist|don't exist|not present|not defined|not yet|not available|moved|\
    never exist";
const UNCERTAIN: &str = "eventually|future|if any|if available|if it exists|if present|planned|\
    proposed|to be added|when available|when present|where present|if configured|\
    follow on|once added|when added|cuando exista|si existe|se existir|quando existir";
const UNTRACKED: &str = "convention|created|empty|generated|gitignored|ignored|local only|not checked in|\
    not committed|not tracked|optional|optionally|at runtime|untracked|written to|recorded in|logged to|exists|missing|\
    current working directory|opcional|404|405";
const FOREIGN: &str = "consumer|downstream|external|other repo|sibling|their|upstream|user's|\
    users'|your app|your own|your project|your project's|your repo";
const OTHER_REPOSITORIES: &str = "another repo|another repository|cross repo|other repo|\
    other repos|related repos|related repositories|separate repo|separate repository|sibling repo|\
    two repo";
const NEGATIONS: &str = "avoid|don't|instead of|never|no|nor|not|rather than|without";
/// A negation this many words before a name is about that name.
const FORBIDDEN_WITHIN: usize = 4;
/// A sentence that forbids one of these verbs presumes that the verb's object exists.
const PRESUMING: &str =
    "alter|bypass|change|delete|edit|editing|forget|modify|modifying|remove|rename|skip|touch";
const MAKINGS: &str = "become|becomes|built to|bundled|compiled|compiles|copies|copy|create|creates|creating|default|defaults|delete|\
    emit|emits|extract|generate|generates|introduce|move|output|outputs|produce|produces|remove|\
    rename|save|saved|saves|scaffold|split|stored|writes|restore|stamps|\
    crea|crear|créer|criar|crie|erstellen";
const EXAMPLES: &str =
    "e g|eg|example|examples|for instance|such as|beispiel|ejemplo|exemple|exemplo";
/// These count only right before the name.
const LAST_WORDS: &str = "add|add a|add an|adding|as|binary|called|like|make|named|new|new file|or|\
    own|say|write|your";
const LAST_WORDS_OF_ABSENCE: &str =
    "legacy|old|out of|stale|to delete|to remove|was|was at|was in|were in";
/// These count only right after it.
const NEXT_WORDS: &str = "is a smell|is bad|is forbidden|is wrong|was|were|will be|will contain|\
    will hold|would";
const SECTIONS: &str = "anti patterns|avoid|backlog|changelog|don't|don'ts|do not|\
    history|legacy|never|next steps|non goals|not in|old|out of scope|plan|roadmap|todo|\
    to delete|to remove";

pub(super) fn doubt(sentence: &Sentence) -> Doubt {
    let (before, clause) = (words(&sentence.before), sentence.clause());
    let (clause_words, after) = (words(clause), words(&sentence.after));
    let soon_after: String = after.split_inclusive(' ').take(13).collect();
    let around = |list| has_any(&before, list) || has_any(&soon_after, list);
    let is_negated = has_any(&clause_words, NEGATIONS) || clause.contains(['❌', '✗']);
    let is_presumed = is_negated && has_any(&clause_words, PRESUMING);
    // Only the condition itself is in doubt, not what follows its comma.
    let condition = words(clause.rsplit(',').next().unwrap_or_default());

    let is_last = |list: &str| list.split('|').any(|last| before.ends_with(&format!(" {last} ")));

    let next_words = words(sentence.after.split(',').next().unwrap_or_default());
    let next_words: String = next_words.split_inclusive(' ').take(5).collect();
    let last_words = clause_words.rsplit(' ').take(FORBIDDEN_WITHIN + 1);
    let last_words = last_words.fold(String::new(), |later, word| format!(" {word}{later}"));

    if is_negated
        && !is_presumed
        && (has_any(&last_words, NEGATIONS) || clause.contains(['❌', '✗']))
        || is_last(LAST_WORDS_OF_ABSENCE)
        || NEXT_WORDS.split('|').any(|next| after.starts_with(&format!(" {next} ")))
    {
        Doubt::All
    } else if around(ABSENT)
        || around(UNCERTAIN)
        || (is_negated && !is_presumed)
        || around("in that repo|in that repository|in that project")
        || has_any(&clause_words, FOREIGN)
        || names_another_repository(&words(&sentence.whole()))
        || has_any(&condition, "if|once|unless|whether|will|would")
        || has_any(&before, EXAMPLES)
        || sentence.after.ends_with('?')
        || is_last(LAST_WORDS)
        // In "`a`, not `b`", the negation is about what follows.
        || has_any(&next_words, "never|not")
    {
        Doubt::Unproven
    } else if around(UNTRACKED)
        || (has_any(&clause_words, MAKINGS) && !is_presumed)
        || clause_words.starts_with(" store ")
        || (has_any(&clause_words, "add") && before.ends_with(" at "))
        || sentence.is_about_elsewhere()
        // In "its `lib/a.ts`", the path starts from something that we cannot place.
        || before.ends_with(" its ")
        || before.ends_with("'s ")
        || after.starts_with(" etc ")
        || after.starts_with(" or ")
        || sentence.after.contains("(if ")
        || sentence.is_unreadable()
    {
        Doubt::Files
    } else {
        Doubt::None
    }
}

/// What a paragraph has said of plans or of another repository holds for the rest of it.
pub(super) fn doubt_of_earlier(text: &str) -> Doubt {
    let all = words(text);
    let is_excused = has_any(&all, UNCERTAIN) || surely_names_another_repository(&all);
    if is_excused { Doubt::Files } else { Doubt::None }
}

/// The doubt that a comment in a fence casts on the commands below it.
pub(super) fn doubt_of_comment(comment: &str) -> Doubt {
    let all = words(comment);
    let is_excused = ["create|write", EXAMPLES, UNCERTAIN].iter().any(|list| has_any(&all, list));
    if is_excused { Doubt::Files } else { Doubt::None }
}

/// "The user repository" and "the Stripe checkout" do not count here.
pub(super) fn surely_names_another_repository(words: &str) -> bool {
    has_any(words, OTHER_REPOSITORIES) || names_another(words, &["repo"])
}

fn names_another_repository(words: &str) -> bool {
    surely_names_another_repository(words)
        || names_another(words, &["checkout", "repository", "worktree"])
}

/// As in "the frontend repository", but not "this repository" or "the repository root".
fn names_another(words: &str, nouns: &[&str]) -> bool {
    const OURS: &str = "a|at|current|entire|for|from|git|in|of|our|same|the|this|to|whole";
    let words: Vec<&str> = words.split_whitespace().collect();
    words.windows(2).enumerate().any(|(at, pair)| {
        nouns.contains(&pair[1])
            && !is_one_of(pair[0], OURS)
            && !matches!(words.get(at + 2), Some(&("root" | "layer" | "pattern" | "interface")))
            && at.checked_sub(1).is_some_and(|article| words[article] == "the")
    })
}

/// The sentence or its heading says where things are to go, and the first of them makes the folder.
pub(super) fn is_destination(sentence: &Sentence, heading: &str) -> bool {
    let cues =
        "add|belong|belongs|go in|go into|go to|go under|goes|must|new|place|places|put|should";
    has_any(&words(sentence.clause()), cues) || has_any(&words(heading), "conventions|guidelines")
}

/// A link promises its target, whatever else is said of it.
pub(super) fn doubt_of_link(sentence: &Sentence) -> Doubt {
    let all = words(&sentence.whole());
    let is_excused = has_any(&all, UNCERTAIN)
        || has_any(&all, UNTRACKED)
        || has_any(&all, "do not read|don't read|never read")
        || has_any(&words(&sentence.before), EXAMPLES);
    if is_excused { Doubt::Unproven } else { Doubt::None }
}

/// The doubt that a heading, or the head of a table, casts on what is below it.
pub(super) fn doubt_of_section(heading: &str) -> Doubt {
    let heading = words(heading);
    // "Before you commit" is a list of things to do.
    let is_contrast = heading == " before " || has_any(&heading, "before after|before and after");
    if is_contrast || has_any(&heading, SECTIONS) {
        Doubt::All
    } else if [ABSENT, UNCERTAIN, "example|examples"].iter().any(|list| has_any(&heading, list)) {
        Doubt::Unproven
    } else if has_any(&heading, UNTRACKED)
        || has_any(&heading, "artifacts|log|output|outputs|syntax")
        || surely_names_another_repository(&heading)
        || is_unreadable(&heading)
    {
        Doubt::Files
    } else {
        Doubt::None
    }
}
