//! Reads the JSON that cargo and rustc print.

use std::ops::Index;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser { rest: text };
        parser.value().filter(|_| parser.rest.trim().is_empty())
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The string, or nothing if this is none.
    pub fn text(&self) -> &str {
        self.as_str().unwrap_or("")
    }

    /// The array's items, or nothing if this is none.
    pub fn items(&self) -> &[Json] {
        match self {
            Self::Array(items) => items,
            _ => &[],
        }
    }
}

/// A missing key gives `Null`.
impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        let Self::Object(members) = self else { return &Json::Null };
        members.iter().find(|(name, _)| name == key).map_or(&Json::Null, |(_, value)| value)
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn eat(&mut self, expected: &str) -> bool {
        self.rest.trim_start().strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self) -> Option<Json> {
        Some(if self.eat("\"") {
            Json::String(self.string()?)
        } else if self.eat("[") {
            Json::Array(self.list("]", Self::value)?)
        } else if self.eat("{") {
            Json::Object(self.list("}", |parser| {
                let key = parser.eat("\"").then(|| parser.string())??;
                Some((key, parser.eat(":").then(|| parser.value())??))
            })?)
        } else {
            let (word, rest) =
                self.rest.split_at(self.rest.find([',', ']', '}']).unwrap_or(self.rest.len()));
            self.rest = rest;
            match word.trim() {
                "null" => Json::Null,
                word @ ("true" | "false") => Json::Bool(word == "true"),
                number => Json::Number(number.parse().ok()?),
            }
        })
    }

    fn list<T>(&mut self, close: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            (items.is_empty() || self.eat(",")).then_some(())?;
            items.push(item(self)?);
        }
        Some(items)
    }

    /// Starts after the opening quote.
    fn string(&mut self) -> Option<String> {
        let mut text = String::new();
        loop {
            let (plain, rest) = self.rest.split_at(self.rest.find(['"', '\\'])?);
            text += plain;
            if let Some(rest) = rest.strip_prefix('"') {
                self.rest = rest;
                return Some(text);
            }
            self.rest = rest.get(2..)?;
            text.push(match rest.as_bytes()[1] {
                b'n' => '\n',
                b'r' => '\r',
                b't' => '\t',
                b'b' => '\x08',
                b'f' => '\x0C',
                // Both tools escape only control characters this way, so there are no surrogates.
                b'u' => {
                    self.rest = rest.get(6..)?;
                    char::from_u32(u32::from_str_radix(&rest[2..6], 16).ok()?)?
                }
                itself => char::from(itself),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Json;

    #[test]
    fn reads_every_kind_of_value() {
        let json = Json::parse(r#" {"a": [1e-6, true, null, {}], "b": "é\"\\\n\u001b"} "#).unwrap();
        let items = [Json::Number(1e-6), Json::Bool(true), Json::Null, Json::Object(Vec::new())];
        assert_eq!(json["a"].items(), items);
        assert_eq!(json["b"].text(), "é\"\\\n\x1B");
        assert_eq!(json["c"]["d"], Json::Null);
    }

    #[test]
    fn refuses_what_is_cut_short_or_malformed() {
        for text in ["", "[1", "[1,]", "{\"a\" 1}", "\"a", "\"\\u12", "[1] 2", "warning: x"] {
            assert_eq!(Json::parse(text), None, "{text}");
        }
    }
}
