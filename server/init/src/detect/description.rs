//! What a project says that it is, past the notices and appeals that open many READMEs.

use super::Evidence;
use crate::readme::{Form, Part, one_line, shorten};

/// The README's first real paragraph, else the manifest's line, else a definition further down.
pub fn of(Evidence { readme, packages, .. }: &Evidence<'_>) -> String {
    let first = readme.parts.iter().find_map(|part| part.headings.first());
    let is_opening = |heading: &String| {
        let is_about = pattern!(r"about|intro|overview|what|description|summary|why");
        let is_other = pattern!(
            r"install|usage|start|set ?up|licen|sponsor|contents|develop|contribut|build|test|requi|news|notice|deprecat"
        );
        !is_other.is_match(heading) && (is_about.is_match(heading) || Some(heading) == first)
    };
    let paragraphs = || readme.parts.iter().filter(|part| is_real(part));
    let opening = paragraphs().find(|part| part.headings.last().is_none_or(is_opening));
    let opening = opening.map(|part| part.text.clone());
    // "It provides:" says nothing without its list.
    let whole = opening.clone().filter(|text| !text.ends_with(':') || text.contains(". "));
    let definition = || {
        let defines = pattern!(r"^([\w.-]+ ){1,4}is an? ");
        let mut early = paragraphs().take(3);
        early.find(|part| defines.is_match(&part.text)).map(|part| part.text.clone())
    };
    let written = || packages.description.as_deref().map(one_line);
    shorten(&whole.or_else(written).or_else(definition).or(opening).unwrap_or_default())
}

fn is_real(Part { form, text, .. }: &Part) -> bool {
    // "Note: …" is a label, and "Note taking for teams" is not.
    let label = pattern!(
        r"^\W*(?i:note|warning|important|caution|attention|tip|update|new|news|notice|disclaimer|status|deprecated|documentation|docs|source code|demo|website|homepage)(\s*[:!]| [-–—] | [A-Z]|\W*$)"
    );
    let pointer = pattern!(
        r"(?i)^\W*(sponsor(s|ed)?|special thanks|table of contents|read this in|translations?|english|see|please|visit|check out|join (us|our|the)|click (here|on)|download (it|now|here|the latest)|if you|looking for|copyright|more .* can be found|for more|import .* from)\b"
    );
    let notice = pattern!(
        r"(?i)^[^.]*\b(no longer (actively |being )?(maintained|supported|developed)|not (actively )?maintained|(is|been|now) (deprecated|archived|unmaintained)|has (been )?(moved|renamed)|looking for (new )?maintainers|we.{1,3}re hiring)\b|\b(star (the|this|us)|(give|leave) (it |us )?a star|buy me a coffee)\b"
    );
    let words = text.split(' ').count();
    let is_sentence = words >= 3
        || (words == 2 && text.ends_with('.'))
        || text.chars().filter(|it| *it > '\u{2fff}' && it.is_alphabetic()).count() > 8;
    *form == Form::Paragraph
        && is_sentence
        && text.matches(['|', '·', '•']).count() < 2
        && ![label, pointer, notice].iter().any(|it| it.is_match(text))
}
