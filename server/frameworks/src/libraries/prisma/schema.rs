//! The models in one `.prisma` file. Its language has one declaration on each line.

use agentsmap_db::{File, Place, project};
use agentsmap_protocol::{DataModel, Field};

use crate::Db;

#[salsa::tracked]
pub(super) fn models(db: &dyn Db, file: File) -> Vec<(DataModel, Place)> {
    let text = file.text(db).unwrap_or_default();
    let (mut models, mut is_in_model, mut is_in_comment) = (Vec::new(), false, false);
    for range in agentsmap_text::lines(text.as_bytes()).map(|line| line.text) {
        let line = text[range.clone()].trim();
        if is_in_comment || line.starts_with("/*") {
            is_in_comment = !line.contains("*/");
        } else if line.starts_with('}') {
            is_in_model = false;
        } else if let Some((model, _)) = models.last_mut().filter(|_| is_in_model) {
            add_line(model, line);
        } else if let Some(name) = opened_model(line) {
            let start = name.as_ptr() as usize - text.as_ptr() as usize;
            let model = DataModel {
                name: name.to_owned(),
                file: project::relative(db, file).clone(),
                table: Some(name.to_owned()),
                fields: Vec::new(),
                partial: false,
            };
            models.push((model, Place::bytes(file, start..start + name.len())));
            is_in_model = !line.ends_with('}');
        }
    }
    models
}

fn opened_model(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("model").filter(|rest| rest.starts_with([' ', '\t']))?;
    Some(rest.split_once('{')?.0.trim()).filter(|name| is_name(name))
}

fn add_line(model: &mut DataModel, line: &str) {
    if let Some(arguments) = line.strip_prefix("@@map") {
        model.table = arguments.split('"').nth(1).map(str::to_owned);
    } else if line.starts_with("@@base") {
        // A variant has its base's fields, and shares its table unless it maps one.
        model.partial = true;
        model.table.take_if(|table| *table == model.name);
    } else if line.starts_with('+') {
        // A mixin adds fields.
        model.partial = true;
    } else if let Some((name, rest)) = line.split_once([' ', '\t']).filter(|it| is_name(it.0)) {
        let written =
            rest.split('@').next().and_then(|it| it.split("//").next()).unwrap_or(rest).trim();
        let r#type = written.trim_end_matches('?');
        if r#type.starts_with(char::is_alphabetic) {
            let optional = Some(r#type.len() < written.len());
            model.fields.push(Field {
                name: name.to_owned(),
                r#type: Some(r#type.to_owned()),
                optional,
            });
        }
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}
