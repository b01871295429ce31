//! Takes values out of text that is to leave the machine.

use super::provider;
use crate::env_names;

pub const MASK: &str = "[removed]";

/// The names in an env file. Comments go too, as they often hold a value.
pub fn env_file(text: &str) -> String {
    env_names::in_example(text).iter().map(|name| format!("{name}=\n")).collect()
}

/// A compose file's outline: its keys, images and ports. Whatever is not recognised is left out.
pub fn compose(text: &str) -> String {
    let pair = pattern!(r#"^(- +)?["']?([A-Za-z_][\w.-]*)["']?(?::(?:\s+|$)|=)(.*)"#);
    let port = pattern!(r#"^[-\d\s:.,"'\[\]]+(/udp|/tcp)?"?$"#);
    let mut outline = String::new();
    let mut parent = "";
    // Lines that are deeper than a value continue it.
    let mut value_depth = usize::MAX;
    for line in text.lines() {
        let entry = line.split(" #").next().unwrap_or(line).trim();
        let indent = &line[..line.len() - line.trim_start().len()];
        if entry.is_empty() || indent.len() > value_depth {
            continue;
        }
        value_depth = indent.len();
        if let Some(parts) = pair.captures(entry) {
            let [dash, key, value] = [1, 2, 3].map(|at| parts.get(at).map_or("", |it| it.as_str()));
            let is_kept = key == "image" || key == "ports" && port.is_match(value);
            if dash.is_empty() || parent == "environment" {
                let kept = if is_kept { value } else { "" };
                outline += format!("{indent}{dash}{key}: {kept}").trim_end();
                outline.push('\n');
            }
            if dash.is_empty() && (value.is_empty() || value.starts_with('&')) {
                (parent, value_depth) = (key, usize::MAX);
            }
        } else if matches!(parent, "ports" | "expose") && port.is_match(entry) {
            outline += &format!("{indent}{entry}\n");
        }
    }
    outline
}

/// Masks what looks like a secret in any text.
pub fn secrets(text: &str) -> String {
    let secrets = [
        pattern!(r"()-----BEGIN [A-Z ]*PRIVATE KEY(?s:.*?)(?:-----END[A-Z ]*-----|\z)"),
        pattern!(r"(://)[^\s/@:]*:[^\s/@]+@"),
        pattern!(r"()\b(?:sk-|sk_live_|gh[pousr]_|github_pat_|xox[abp]-|AKIA|AIza)[\w-]{16,}"),
        pattern!(r"()\beyJ[\w-]{8,}\.[\w-]+\.[\w-]+"),
        pattern!(r#"(?i)(\b(?:authorization|cookie)\\?["']?[ \t]*[:=][ \t]*\\?["']?)[^\n"'`\\]+"#),
        pattern!(r"(?i)(\bbearer[ \t]+)[\w.~+/=-]+"),
        pattern!(r#"(\s(?:-u|--user)[ =]["']?[^\s:]+:)[^\s"'`\\]+"#),
    ];
    let masked = format!("${{1}}{MASK}");
    let text = own_keys(text);
    named(&secrets.iter().fold(text, |text, secret| secret.replace_all(&text, &masked).into()))
}

/// Masks the value of a secret's name or flag. Quotes stay, so that JSON still parses.
fn named(text: &str) -> String {
    let name = format!(r"{}s?(?:[_-][\w-]*|(?-i:[A-Z][a-z]\w*))?", env_names::suspect_words());
    const VALUE: &str = r#"\\"[^"\n]*\\"|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s`"'{\[\\][^\s`"']*"#;
    let forms = [
        // In YAML a value runs to the end of its line.
        pattern!(format!(r#"(?im)(^[ \t-]*[\w.-]*{name}:[ \t]+)([^\s`"'].*)"#)),
        pattern!(format!(r#"(?i)({name}(?:\\?["'])?[ \t]*(?:=>|:=|[=:])[ \t]*)({VALUE})"#)),
        pattern!(format!(
            r#"(?i)(\B--?[\w.-]*{name}[ \t]+(?:\\\n\s*)?(?:--[\w-]+[ \t]+)*)({VALUE})"#
        )),
    ];
    forms.iter().fold(text.to_owned(), |text, form| {
        let masked = form.replace_all(&text, |found: &regex::Captures<'_>| {
            let (name, value) = (&found[1], &found[2]);
            match ["\\\"", "\"", "'"].into_iter().find(|quote| value.starts_with(quote)) {
                Some(quote) => format!("{name}{quote}{MASK}{quote}"),
                // The value is a boolean, or else the next flag, so there is nothing to mask.
                None if pattern!(r"^((true|false|null)\W*$|--[a-z])").is_match(value) => {
                    found[0].to_owned()
                }
                None => format!("{name}{MASK}"),
            }
        });
        masked.into_owned()
    })
}

pub fn own_keys(text: &str) -> String {
    provider::keys().fold(text.to_owned(), |text, key| text.replace(&key, MASK))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn a_secret_is_masked_however_it_is_named() {
        for text in [
            r#"{"apiKey":"hidden","password": "a \" hidden"}"#,
            r#"{"scripts":{"a":"x --token hidden","b":"x --api-key \"hidden\""}}"#,
            "x --no-auth --token hidden --db-password=hidden",
            "  password: hidden and hidden",
            "curl -H 'Authorization: Bearer hidden' -u me:hidden",
            "Authorization: Basic hidden",
            "client_secret = 'hidden', secretAccessKey: hidden, /a?token=hidden",
        ] {
            let masked = secrets(text);
            assert!(!masked.contains("hidden"), "{masked}");
            let is_json = |text: &str| text.parse::<serde_json::Value>().is_ok();
            assert_eq!(is_json(&masked), is_json(text), "{masked}");
        }
        let plain = r#"{"keywords":["a"],"author":"Al","auth":true,"a":"Splits a token stream"}"#;
        assert_eq!(secrets(plain), plain);
    }

    #[test]
    fn an_env_file_keeps_only_names() {
        let text = "# OLD=hidden\r\nexport A = hidden\r\nB=\"one\nhidden=\n\"\nC=\nD='x' # hidden";
        assert_eq!(env_file(text), "A=\nB=\nC=\nD=\n");
    }

    #[test]
    fn a_compose_file_keeps_only_its_outline() {
        let text = r#"
services:
  db:
    image: postgres:17 # hidden
    command:
      - hidden
      - "hidden:hidden"
    ports:
      - "5432:5432"
    environment:
      - USER=hidden
      - "PIN=1234"
  web:
    ports: ["80:80"]
    labels: { a: hidden }
    environment:
      PIN: 1234
      CERT: |
        hidden: hidden
"#;
        expect![[r#"
            services:
              db:
                image: postgres:17
                command:
                ports:
                  - "5432:5432"
                environment:
                  - USER:
                  - PIN:
              web:
                ports: ["80:80"]
                labels:
                environment:
                  PIN:
                  CERT:
        "#]]
        .assert_eq(&compose(text));
    }
}
