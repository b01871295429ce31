//! What a project says that it is, past the notices and appeals that open many READMEs.

use super::packages::Packages;
use crate::readme::{Form, Part, Readme, is_section, one_line, shorten};

/// What `uv init` puts in a new manifest.
const PLACEHOLDER: &str = "Add your description here";

/// The manifest's description, or else the README's `opening`.
pub fn of(packages: &Packages, opening: &str) -> String {
    let written = packages.description.as_deref().filter(|it| *it != PLACEHOLDER);
    shorten(&one_line(written.unwrap_or(opening)))
}

/// The first paragraph under the title, unless it belongs to a section on something else.
pub fn opening(readme: &Readme) -> Option<&str> {
    let first = readme.parts.iter().find_map(|part| part.headings.first());
    let is_opening = |heading: &String| {
        let starts = ["about", "intro", "overview", "what is", "description"];
        // A README without a title of the first level has its first heading for one.
        let is_title = readme.title.is_none() && Some(heading) == first && !is_section(heading);
        is_title || starts.iter().any(|it| heading.contains(it))
    };
    let mut paragraphs = readme.parts[readme.above_title..].iter().filter(|part| is_real(part));
    paragraphs.find(|part| part.headings.last().is_none_or(is_opening)).map(|it| it.text.as_str())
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
