//! `dead-path` for a place in a file that exists: a link's heading, or a line past the end.

use agentsmap_db::File;
use agentsmap_protocol::{Code, normalize};
use agentsmap_text::wording;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::claim::{Claim, Form};
use crate::db::Db;
use crate::dead::{Dead, Evidence};
use crate::hedges::Doubt;
use crate::{lookup, written};

pub(super) fn check<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Option<Dead<'a>> {
    let (target, place) = match written::path(claim) {
        _ if claim.doubt != Doubt::None => return None,
        _ if claim.form == Form::Link && claim.text.starts_with('#') => (document, &*claim.text),
        // A bare name may stand for any of its namesakes.
        Some(written) if written.path.contains('/') || claim.form == Form::Link => {
            let at = |base: File| File::behind(db, &normalize(&base.path(db).join(&written.path)));
            let mut files = lookup::bases(db, document).into_iter().map(at);
            (files.find(|it| it.is_file(db))?, claim.text.strip_prefix(written.text)?)
        }
        _ => return None,
    };
    let dead = |name, message, nearest| {
        Some(Dead { code: Code::DeadPath, name, message, nearest, evidence: Evidence::Absence })
    };
    let file = target.name(db);
    if let Some(rest) = place.strip_prefix(':').or(place.strip_prefix("#L")) {
        let number = rest.split(|it: char| !it.is_ascii_digit()).next()?;
        let (wanted, count) = (number.parse::<usize>().ok()?, *line_count(db, target).as_ref()?);
        let message = format!("`{file}` has no line {wanted}: it ends at line {count}.");
        return (wanted > count).then(|| dead(number, message, None))?;
    }
    let anchor = place.strip_prefix('#').filter(|_| claim.form == Form::Link)?;
    let wanted = letters(&percent_decode_str(anchor).decode_utf8().ok()?);
    let known = file.ends_with(".md").then(|| anchors(db, target).as_ref())??;
    // A heading that is repeated gets a number.
    let is_known = |it: &String| {
        wanted.strip_prefix(&letters(it)).is_some_and(|rest| rest.chars().all(char::is_numeric))
    };
    if wanted.is_empty() || wanted == "top" || known.iter().any(is_known) {
        return None;
    }
    let nearest = wording::nearest(anchor, known.iter().map(String::as_str)).map(str::to_owned);
    dead(anchor, format!("`{file}` has no heading `#{anchor}`."), nearest)
}

/// Sites differ in what they make of spaces and punctuation, so only the letters are compared.
fn letters(anchor: &str) -> String {
    anchor.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

#[salsa::tracked]
fn line_count(db: &dyn Db, file: File) -> Option<usize> {
    file.peek(db, |text| agentsmap_text::lines(text.as_bytes()).count())
}

/// The anchors of a document's headings, as GitHub spells them, and those that it sets itself.
#[salsa::tracked]
fn anchors(db: &dyn Db, document: File) -> Option<Vec<String>> {
    let text = document.text(db)?.replace('\r', "\n");
    let (mut anchors, mut heading) = (Vec::new(), None::<String>);
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading = Some(String::new()),
            Event::Text(words) | Event::Code(words) => {
                heading.iter_mut().for_each(|it| *it += &words)
            }
            Event::End(TagEnd::Heading(_)) => anchors.extend(heading.take().map(|it| {
                let kept = |it: &char| it.is_alphanumeric() || "-_".contains(*it);
                it.to_lowercase().replace(' ', "-").chars().filter(kept).collect::<String>()
            })),
            _ => {}
        }
    }
    for opening in ["id=", "name=", "{#"] {
        let values = text.split(opening).skip(1).map(|it| it.trim_start_matches(['"', '\'']));
        anchors.extend(
            values.filter_map(|it| it.split(['"', '\'', '}', '>', '\n']).next()).map(str::to_owned),
        );
    }
    Some(anchors)
}
