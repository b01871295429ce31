//! Fits an introduction into a file. One comment records the length and checksum of each section
//! as it was written. Lines that still match are ours to replace, and all others are the user's.

use std::ops::Range;

use agentsmap_analysis::all_markers;
use agentsmap_text::block;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};
use xxhash_rust::xxh3::xxh3_64;

pub const RECORD: &str = "<!-- agentsmap:init ";
const BOM: &[u8] = b"\xEF\xBB\xBF";
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'>').add(b'<');
/// Recorded in place of a checksum, for a section that the user wrote before `init` ran.
const THEIRS: &str = "yours";

pub struct Merged {
    pub text: Vec<u8>,
    pub has_changed: bool,
    /// The sections that the user changed or deleted.
    pub kept: Vec<String>,
}

#[derive(Default)]
struct Record {
    template: String,
    /// The file had a title of its own, so ours is a level lower.
    is_nested: bool,
    /// Each section's name and checksum.
    sections: Vec<(String, String)>,
}

/// The error has the cause and the fix.
pub fn merge(old: &[u8], introduction: &str, template: &str) -> Result<Merged, String> {
    let (bom, text) = old.split_at(if old.starts_with(BOM) { BOM.len() } else { 0 });
    let mut text = text.to_vec();
    let ending = agentsmap_text::line_ending(&text);
    let mut record = match find_record(&text)? {
        Some((_, record)) => record,
        None => {
            let is_nested = live_lines(&text).any(|line| text[line].starts_with(b"# "));
            let at = end_of_prose(&text, 0)?;
            insert(&mut text, at, &format!("{RECORD}-->"), ending);
            Record { is_nested, ..Record::default() }
        }
    };
    template.clone_into(&mut record.template);
    let sections = split(introduction, record.is_nested);
    let place = |text: &[u8]| find_record(text)?.map(|it| it.0).ok_or_else(unclosed_fence);

    record.sections.retain(|(name, sum)| {
        let is_wanted = sections.iter().any(|(wanted, _)| wanted == name);
        is_wanted || !locate(&text, sum).is_some_and(|range| remove(&mut text, range))
    });
    let mut kept = Vec::new();
    for (index, (name, body)) in sections.iter().enumerate() {
        let sum = checksum(body.lines().map(str::as_bytes));
        if let Some((_, recorded)) = record.sections.iter_mut().find(|(known, _)| known == name) {
            match locate(&text, recorded) {
                Some(_) if *recorded == sum => {}
                Some(range) => {
                    text.splice(range, body.replace('\n', ending).into_bytes());
                    *recorded = sum;
                }
                None => kept.push(name.clone()),
            }
        } else if locate(&text, &sum).is_some() {
            record.sections.push((name.clone(), THEIRS.to_owned()));
        } else {
            let next = sections[index + 1..].iter().find_map(|(later, _)| {
                locate(&text, &record.sections.iter().find(|(known, _)| known == later)?.1)
            });
            let at =
                next.map_or_else(|| end_of_prose(&text, place(&text)?.end), |it| Ok(it.start))?;
            insert(&mut text, at, body, ending);
            record.sections.push((name.clone(), sum));
        }
    }
    text.splice(place(&text)?, record.line().into_bytes());
    let text = [bom, &text].concat();
    Ok(Merged { has_changed: text != old, text, kept })
}

pub fn template(text: &[u8]) -> Option<String> {
    let (_, record) = find_record(text.strip_prefix(BOM).unwrap_or(text)).ok()??;
    Some(record.template).filter(|name| !name.is_empty())
}

/// The text without the sections that are still as we wrote them.
pub fn theirs(text: &[u8]) -> String {
    let mut text = text.strip_prefix(BOM).unwrap_or(text).to_vec();
    let record = find_record(&text).ok().flatten().map(|it| it.1).unwrap_or_default();
    for (_, sum) in &record.sections {
        text.drain(locate(&text, sum).unwrap_or_default());
    }
    String::from_utf8_lossy(&text).into_owned()
}

/// What `text` may add to `other`. A file can have only one introduction, so if both have one, that is
/// the user's own words alone.
pub fn without_second_introduction(text: &str, other: &str) -> String {
    let record_in = |text: &str| find_record(text.as_bytes()).ok().flatten();
    let Some(((line, record), _)) = record_in(text).zip(record_in(other)) else {
        return text.to_owned();
    };
    let mut bytes = text.as_bytes().to_vec();
    bytes.drain(line);
    for (_, sum) in &record.sections {
        locate(&bytes, sum).map(|range| remove(&mut bytes, range));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Record {
    fn parse(fields: &str) -> Self {
        let mut record = Self::default();
        for field in fields.split_whitespace() {
            if let Some(name) = field.strip_prefix("template:") {
                record.template = percent_decode_str(name).decode_utf8_lossy().into_owned();
            } else if let Some((name, sum)) = field.split_once('=') {
                record.sections.push((name.to_owned(), sum.to_owned()));
            }
            record.is_nested |= field == "nested";
        }
        record
    }

    fn line(&self) -> String {
        let template = utf8_percent_encode(&self.template, ESCAPED);
        let nested = if self.is_nested { " nested" } else { "" };
        let sums = self.sections.iter().map(|(name, sum)| format!(" {name}={sum}"));
        format!("{RECORD}template:{template}{nested}{} -->", sums.collect::<String>())
    }
}

fn find_record(text: &[u8]) -> Result<Option<(Range<usize>, Record)>, String> {
    let mut records = live_lines(text).filter_map(|line| {
        let fields = str::from_utf8(&text[line.clone()]).ok()?.trim().strip_prefix(RECORD)?;
        let fields = fields.strip_suffix("-->").filter(|fields| !fields.contains("-->"))?;
        Some((line, Record::parse(fields)))
    });
    match (records.next(), records.next()) {
        (first, None) => Ok(first),
        _ => Err("it has two `agentsmap:init` comments. Delete one".to_owned()),
    }
}

/// Each section's name and text. A heading of the first or second level starts one.
fn split(introduction: &str, is_nested: bool) -> Vec<(String, String)> {
    let headings = Parser::new(introduction).into_offset_iter().filter_map(|(event, range)| {
        let is_section =
            matches!(event, Event::Start(Tag::Heading { level, .. }) if level <= HeadingLevel::H2);
        let starts_line = introduction[..range.start].ends_with('\n');
        (is_section && starts_line).then_some(range.start)
    });
    let bounds: Vec<usize> = [0].into_iter().chain(headings).chain([introduction.len()]).collect();
    let mut sections: Vec<(String, String)> = Vec::new();
    for body in bounds.windows(2).map(|pair| introduction[pair[0]..pair[1]].trim()) {
        let Some(heading) = body.lines().next().map(str::to_lowercase) else { continue };
        let words = heading.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        // The first section is named by its position, so that it still matches after the project is
        // renamed.
        let mut name =
            if sections.is_empty() { "title".to_owned() } else { Vec::from_iter(words).join("-") };
        while name.is_empty() || sections.iter().any(|(taken, _)| *taken == name) {
            name.push('_');
        }
        let lower = if is_nested && body.starts_with("# ") { "#" } else { "" };
        sections.push((name, format!("{lower}{body}")));
    }
    sections
}

/// The number of lines, and a hash that ignores their endings.
fn checksum<'a>(lines: impl Iterator<Item = &'a [u8]>) -> String {
    let lines: Vec<&[u8]> = lines.map(<[u8]>::trim_ascii_end).collect();
    format!("{}.{:08x}", lines.len(), xxh3_64(&lines.join(&b'\n')) as u32)
}

/// The lines with this checksum, without the last one's ending.
fn locate(text: &[u8], sum: &str) -> Option<Range<usize>> {
    let count = sum.split_once('.')?.0.parse().ok().filter(|count| *count > 0)?;
    let lines: Vec<Range<usize>> = agentsmap_text::lines(text).map(|line| line.text).collect();
    let fences = agentsmap_text::fences(text);
    let is_quoted = |at: usize| fences.iter().any(|fence| fence.start < at && at < fence.end);
    let run = lines.windows(count).find(|run| {
        checksum(run.iter().map(|line| &text[line.clone()])) == sum && !is_quoted(run[0].start)
    })?;
    Some(run[0].start..run[count - 1].end)
}

/// Removes a section, unless the user wrote below it, since their text would then fall under
/// another heading. Returns whether it did.
fn remove(text: &mut Vec<u8>, range: Range<usize>) -> bool {
    let rest = text[range.end..].trim_ascii_start();
    let can_go = rest.is_empty() || rest.starts_with(b"#") || rest.starts_with(b"<!--");
    if rest.is_empty() {
        let gap = agentsmap_text::line_ending(text).repeat(2);
        let spare = if text[..range.start].ends_with(gap.as_bytes()) { gap.len() / 2 } else { 0 };
        text.truncate(range.start - spare);
    } else if can_go {
        text.drain(range.start..text.len() - rest.len());
    }
    can_go
}

/// Inserts `body` as a Markdown block of its own. `at` is the start of a line or the end of the
/// text.
fn insert(text: &mut Vec<u8>, at: usize, body: &str, ending: &str) {
    let before = match agentsmap_text::lines(&text[..at]).last() {
        Some(line) if line.end == line.text.end => "\n\n",
        Some(line) if !text[line.text.clone()].trim_ascii().is_empty() => "\n",
        _ => "",
    };
    let after = if at == text.len() { "\n" } else { "\n\n" };
    text.splice(at..at, format!("{before}{body}{after}").replace('\n', ending).into_bytes());
}

/// Where the first manifest after `from` starts, else the end.
fn end_of_prose(text: &[u8], from: usize) -> Result<usize, String> {
    let mut end = text.len();
    for markers in all_markers() {
        let found = block::find(text, markers).map_err(|damage| {
            let line = agentsmap_text::lines(&text[..damage.range.end]).count();
            format!("line {line}: {}", damage.message)
        })?;
        let start = found.map(|block| block.whole.start).filter(|start| *start >= from);
        end = end.min(start.unwrap_or(end));
    }
    let probe = [text, b"\n\nx\n"].concat();
    let is_in_fence =
        agentsmap_text::fences(&probe).iter().any(|fence| fence.end > end + 2 && fence.start < end);
    if is_in_fence { Err(unclosed_fence()) } else { Ok(end) }
}

fn unclosed_fence() -> String {
    "a code fence is never closed, so the introduction would land inside it. Close it".to_owned()
}

/// Returns the lines that are outside code fences.
fn live_lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let fences = agentsmap_text::fences(text);
    let lines = agentsmap_text::lines(text).map(|line| line.text);
    lines.filter(move |line| !fences.iter().any(|fence| fence.contains(&line.start)))
}
