//! A tool's reply, limited in size because each byte takes up a model's context.

pub const ROW_BYTES: usize = 600;
const PAGE_ROWS: usize = 50;
const BODY_BYTES: usize = 6000;
const NOTES_BYTES: usize = 1500;
const CUT: &str = "… (cut short)";

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Reply {
    body: String,
    notes: Vec<String>,
    /// Running the modules would add nothing to it.
    pub is_plain_from_source: bool,
}

impl Reply {
    pub fn new(body: impl Into<String>) -> Self {
        Self { body: body.into(), ..Self::default() }
    }

    /// The rows from `offset` that fit, and how to get the next ones.
    pub fn page(rows: Vec<String>, offset: usize, if_empty: &str) -> Self {
        let total = rows.len();
        if total == 0 {
            return Self::new(if_empty);
        } else if offset >= total {
            return Self::new(format!("No rows from offset {offset}: there are {total}."));
        }
        let rows = rows.into_iter().skip(offset).take(PAGE_ROWS);
        let mut bytes = 0;
        let fits = |row: &String| {
            bytes += row.len() + 1;
            bytes <= BODY_BYTES
        };
        let tidy = |row: String| clip(row.replace(char::is_control, " "), ROW_BYTES);
        let shown: Vec<_> = rows.map(tidy).take_while(fits).collect();
        let end = offset + shown.len();
        let more = format!("{} more of {total}: call again with offset {end}.", total - end);
        Self::new(shown.join("\n")).with_notes((end < total).then_some(more))
    }

    pub fn with_notes(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        for note in notes.into_iter().map(Into::into) {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        self
    }

    /// The answer, and then any notes.
    pub fn blocks(self) -> impl Iterator<Item = String> {
        let blocks = [clip(self.body, BODY_BYTES), clip(self.notes.join("\n"), NOTES_BYTES)];
        blocks.into_iter().filter(|block| !block.is_empty())
    }
}

pub fn clip(mut text: String, bytes: usize) -> String {
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes - CUT.len()));
        text.push_str(CUT);
    }
    text
}
