//! Sets one key of a TOML text, and leaves every other byte as it is.
//!
//! Cargo can read TOML for us, but not tell where in the text a key stands. This finds only that.
//! It checks nothing, since Cargo reads the text before and after.

mod scanner;

use std::ops::Range;

use cp_system::text;

pub struct Document<'a> {
    text: &'a str,
    /// In the order in which their values end.
    pub entries: Vec<Entry>,
    /// The root first.
    tables: Vec<Table>,
}

pub struct Entry {
    /// From the root.
    pub path: Vec<String>,
    pub value: Range<usize>,
    /// The table that it is written in, which its key may lead further down from.
    table: usize,
}

/// A table that has a header or braces of its own, or the root.
struct Table {
    path: Vec<String>,
    /// Just after the header or the opening brace.
    start: usize,
    is_inline: bool,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        let (entries, tables) = scanner::scan(text);
        Self { text, entries, tables }
    }

    /// Whether there is a value or a table at `path`.
    pub fn has(&self, path: &[&str]) -> bool {
        self.entries.iter().any(|entry| starts_with(&entry.path, path))
            || self.tables.iter().any(|table| starts_with(&table.path, path))
    }

    /// As it is written.
    pub fn value(&self, path: &[&str]) -> Option<&'a str> {
        Some(&self.text[self.entry(path)?.value.clone()])
    }

    /// The text with `value`, which is TOML, at `path`, whose keys need no quotes.
    pub fn with(&self, path: &[&str], value: &str) -> String {
        let (range, new) = match self.entry(path) {
            Some(entry) => (entry.value.clone(), value.into()),
            None => {
                let (offset, new) = self.insertion(path, value);
                (offset..offset, new)
            }
        };
        let mut text = self.text.to_owned();
        text.replace_range(range, &new);
        text
    }

    fn entry(&self, path: &[&str]) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.path == path)
    }

    /// Where a new key goes, and the text to put there.
    fn insertion(&self, path: &[&str], value: &str) -> (usize, String) {
        let (key, parent) = path.split_last().expect("a path has a key");
        let leads_there = |table: &Table| {
            table.path.len() <= parent.len() && table.path == parent[..table.path.len()]
        };
        let around = (0..self.tables.len()).filter(|&index| leads_there(&self.tables[index]));
        let index = around.max_by_key(|&index| self.tables[index].path.len()).unwrap_or(0);
        let table = &self.tables[index];
        let mut own = self.entries.iter().filter(|entry| entry.table == index);
        let line = format!("{} = {value}", path[table.path.len()..].join("."));
        if table.is_inline {
            return (
                table.start,
                format!(" {line}{}", if own.next().is_some() { "," } else { " " }),
            );
        }

        let newline = newline_of(self.text);
        // A table that dotted keys have begun cannot get a header as well.
        let after = match own.rfind(|entry| starts_with(&entry.path, parent)) {
            Some(sibling) => sibling.value.end,
            None if table.path == parent => table.start,
            None => {
                let header = parent.join(".");
                return (
                    self.text.len(),
                    format!("{newline}[{header}]{newline}{key} = {value}{newline}"),
                );
            }
        };
        let line_end =
            self.text[after..].find(['\r', '\n']).map_or(self.text.len(), |end| after + end);
        (line_end, format!("{newline}{line}"))
    }
}

fn starts_with(path: &[String], start: &[&str]) -> bool {
    path.len() >= start.len() && path[..start.len()] == *start
}

pub fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    }
}

/// Any text as a TOML string.
pub fn quoted(text: &str) -> String {
    let mut quoted = "\"".to_owned();
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if text::is_unsafe(character) => {
                quoted += &format!("\\u{:04X}", u32::from(character))
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::Document;

    #[test]
    fn a_key_is_set_however_its_table_is_written() {
        for (before, after) in [
            ("[a]\nk = 1 # old\n", "[a]\nk = 2 # old\n"),
            ("[ \"a\" ]\n'k'=[ # ]\n\"]\"]\nx = 1", "[ \"a\" ]\n'k'=2\nx = 1"),
            ("\"\\u0061\" . k = 1979-05-27 07:32:00\n", "\"\\u0061\" . k = 2\n"),
            ("[a]\nx = 1 # c\n\n[b]\nk = 1\n", "[a]\nx = 1 # c\nk = 2\n\n[b]\nk = 1\n"),
            ("[a] # c\r\n", "[a] # c\r\nk = 2\r\n"),
            ("a.x = 1\n[b]\n", "a.x = 1\na.k = 2\n[b]\n"),
            ("a = { x = { k = 1 } }", "a = { k = 2, x = { k = 1 } }"),
            ("a = {}", "a = { k = 2 }"),
            ("[a.x]\nk = 1\n", "[a.x]\nk = 1\n\n[a]\nk = 2\n"),
            ("# [a]\n[[b]]\nk = 1\n", "# [a]\n[[b]]\nk = 1\n\n[a]\nk = 2\n"),
            (
                "s = \"\"\"\\\"\"\"\n[a]\nk = 1\"\"\"\"\n[a]",
                "s = \"\"\"\\\"\"\"\n[a]\nk = 1\"\"\"\"\n[a]\nk = 2",
            ),
            ("s = '''\n[a]\\'''\na.k = 1", "s = '''\n[a]\\'''\na.k = 2"),
        ] {
            assert_eq!(Document::new(before).with(&["a", "k"], "2"), after);
        }
    }

    #[test]
    fn a_broken_text_is_left_for_cargo_to_refuse() {
        let pieces = ["[", "]", "{", "}", "a", "k", ".", "=", ",", "\"", "'", "\\", "#", "\n", "é"];
        let mut rng = cp_rng::Rng::new(0);
        for _ in 0..5000 {
            let text: String = (0..rng.range(0..=12)).map(|_| *rng.pick(&pieces)).collect();
            assert!(Document::new(&text).with(&["a", "k"], "2").contains('2'), "{text}");
        }
    }
}
