//! Recursive descent over the text.

use crate::{Json, DEEPEST_NESTING};

pub fn parse(text: &str) -> Result<Json, String> {
    let mut parser = Parser { text, offset: 0, depth: 0 };
    let value = parser.value()?;
    match parser.next_sign() {
        None => Ok(value),
        Some(_) => Err(parser.expected("the end")),
    }
}

struct Parser<'a> {
    text: &'a str,
    offset: usize,
    depth: usize,
}

impl Parser<'_> {
    fn expected(&self, what: &str) -> String {
        format!("expected {what} at byte {}", self.offset)
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.offset).copied()
    }

    /// Passes whitespace, and peeks at the byte after it.
    fn next_sign(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\t' | b'\r' | b'\n') = self.peek() {
            self.offset += 1;
        }
        self.peek()
    }

    fn eat_sign(&mut self, sign: u8) -> bool {
        let is_next = self.next_sign() == Some(sign);
        self.offset += usize::from(is_next);
        is_next
    }

    fn eat(&mut self, word: &str) -> bool {
        let is_next = self.text[self.offset..].starts_with(word);
        if is_next {
            self.offset += word.len();
        }
        is_next
    }

    fn value(&mut self) -> Result<Json, String> {
        Ok(match self.next_sign() {
            Some(b'"') => Json::String(self.string()?),
            Some(b'[') => Json::Array(self.list(b']', Self::value)?),
            Some(b'{') => Json::Object(self.list(b'}', Self::member)?),
            Some(b'-' | b'0'..=b'9') => Json::Number(self.number()?),
            _ if self.eat("null") => Json::Null,
            _ if self.eat("true") => Json::Bool(true),
            _ if self.eat("false") => Json::Bool(false),
            _ => return Err(self.expected("a value")),
        })
    }

    fn member(&mut self) -> Result<(String, Json), String> {
        let key = self.string()?;
        if !self.eat_sign(b':') {
            return Err(self.expected("`:`"));
        }
        Ok((key, self.value()?))
    }

    /// Starts at the opening bracket.
    fn list<T>(
        &mut self,
        close: u8,
        item: fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        if self.depth == DEEPEST_NESTING {
            let offset = self.offset;
            return Err(format!("nested more than {DEEPEST_NESTING} levels deep at byte {offset}"));
        }
        self.offset += 1;
        self.depth += 1;
        let mut items = Vec::new();
        while !self.eat_sign(close) {
            if !items.is_empty() && !self.eat_sign(b',') {
                return Err(self.expected("`,` or a closing bracket"));
            }
            items.push(item(self)?);
        }
        self.depth -= 1;
        Ok(items)
    }

    fn number(&mut self) -> Result<f64, String> {
        let (start, error) = (self.offset, self.expected("a number"));
        while let Some(b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E') = self.peek() {
            self.offset += 1;
        }
        self.text[start..self.offset].parse().map_err(|_| error)
    }

    fn string(&mut self) -> Result<String, String> {
        if !self.eat_sign(b'"') {
            return Err(self.expected("a string"));
        }
        let bytes = self.text.as_bytes();
        let mut string = String::new();
        loop {
            let start = self.offset;
            while self.offset < bytes.len() && !matches!(bytes[self.offset], b'"' | b'\\') {
                self.offset += 1;
            }
            string += &self.text[start..self.offset];
            match self.peek() {
                Some(b'"') => break,
                Some(_) => self.escape(&mut string)?,
                None => return Err(self.expected("a closing `\"`")),
            }
        }
        self.offset += 1;
        Ok(string)
    }

    /// Starts at the backslash.
    fn escape(&mut self, string: &mut String) -> Result<(), String> {
        // These are UTF-16, where a character may take two in a row.
        let mut units = Vec::new();
        while self.eat("\\u") {
            units.push(self.hex_unit()?);
        }
        if !units.is_empty() {
            *string += &String::from_utf16_lossy(&units);
            return Ok(());
        }
        self.offset += 1;
        string.push(match self.peek() {
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'b') => '\x08',
            Some(b'f') => '\x0C',
            Some(itself @ (b'"' | b'\\' | b'/')) => char::from(itself),
            _ => return Err(self.expected("an escape")),
        });
        self.offset += 1;
        Ok(())
    }

    fn hex_unit(&mut self) -> Result<u16, String> {
        let digits = self.text.get(self.offset..self.offset + 4).unwrap_or("");
        match u16::from_str_radix(digits, 16) {
            Ok(unit) if !digits.starts_with('+') => {
                self.offset += 4;
                Ok(unit)
            }
            _ => Err(self.expected("four hex digits")),
        }
    }
}
