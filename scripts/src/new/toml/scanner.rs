//! Walks a TOML text, and notes where its keys and tables are.

use super::{Entry, Table};

/// Cargo refuses less.
const DEEPEST_NESTING: usize = 200;

pub(super) fn scan(text: &str) -> (Vec<Entry>, Vec<Table>) {
    let root = Table { path: Vec::new(), start: 0, is_inline: false };
    let rest = text.trim_start_matches('\u{FEFF}');
    let mut scanner = Scanner { text, rest, depth: 0, entries: Vec::new(), tables: vec![root] };
    let mut table = 0;
    while !scanner.at_end() {
        if scanner.eat("[") {
            table = scanner.header();
        } else {
            scanner.entry(table);
        }
    }
    (scanner.entries, scanner.tables)
}

struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
    entries: Vec<Entry>,
    tables: Vec<Table>,
}

impl<'a> Scanner<'a> {
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Passes whitespace and comments.
    fn at_end(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.take_until(|character| character == '\n');
            self.rest = self.rest.trim_start();
        }
        self.rest.is_empty()
    }

    fn eat(&mut self, sign: &str) -> bool {
        let is_next = !self.at_end() && self.rest.starts_with(sign);
        if is_next {
            self.rest = &self.rest[sign.len()..];
        }
        is_next
    }

    /// Takes one character at least, so that every loop ends.
    fn take_until(&mut self, is_end: fn(char) -> bool) -> &'a str {
        let end = self.rest.char_indices().skip(1).find(|&(_, character)| is_end(character));
        let (taken, rest) = self.rest.split_at(end.map_or(self.rest.len(), |(index, _)| index));
        self.rest = rest;
        taken
    }

    fn add_table(&mut self, table: Table) -> usize {
        self.tables.push(table);
        self.tables.len() - 1
    }

    /// Starts after the opening bracket.
    fn header(&mut self) -> usize {
        let is_of_array = self.eat("[");
        let path = self.keys();
        self.eat(if is_of_array { "]]" } else { "]" });
        self.add_table(Table { path, start: self.offset(), is_inline: false })
    }

    fn entry(&mut self, table: usize) {
        let path = [self.tables[table].path.clone(), self.keys()].concat();
        if self.eat("=") && !self.at_end() {
            let start = self.offset();
            self.value(&path);
            let end = start + self.text[start..self.offset()].trim_end().len();
            self.entries.push(Entry { path, value: start..end, table });
        }
    }

    fn keys(&mut self) -> Vec<String> {
        let mut keys = Vec::new();
        while !self.at_end() {
            let is_end = |c: char| c.is_whitespace() || ".=]".contains(c);
            keys.push(self.string().unwrap_or_else(|| self.take_until(is_end).into()));
            if !self.eat(".") {
                break;
            }
        }
        keys
    }

    fn value(&mut self, path: &[String]) {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            self.rest = "";
        } else if self.eat("[") {
            while !self.eat("]") && !self.at_end() {
                self.value(path);
                self.eat(",");
            }
        } else if self.eat("{") {
            let table =
                self.add_table(Table { path: path.into(), start: self.offset(), is_inline: true });
            while !self.eat("}") && !self.at_end() {
                self.entry(table);
                self.eat(",");
            }
        } else if self.string().is_none() {
            self.take_until(|character| ",]}#\n".contains(character));
        }
        self.depth -= 1;
    }

    /// Of the escapes, only those by number are decoded: no key that matters has another.
    fn string(&mut self) -> Option<String> {
        let quotes = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quotes| self.eat(quotes))?;
        let quote = char::from(quotes.as_bytes()[0]);
        let mut string = String::new();
        let mut characters = self.rest.chars();
        while !characters.as_str().starts_with(quotes) {
            match characters.next() {
                Some('\\') if quote == '"' => string.push(escaped(&mut characters)),
                Some(character) => string.push(character),
                None => break,
            }
        }
        // A long string may have quotes of its own just before the closing ones.
        self.rest = characters.as_str().trim_start_matches(quote);
        Some(string)
    }
}

/// Starts after the backslash.
fn escaped(characters: &mut std::str::Chars) -> char {
    let length = match characters.next() {
        Some('x') => 2,
        Some('u') => 4,
        Some('U') => 8,
        _ => 0,
    };
    let digits: String = characters.take(length).collect();
    let code = u32::from_str_radix(&digits, 16).ok();
    code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}
