//! Why a request brought no problem.

use std::fmt;
use std::io;

use crate::http::{LARGEST_BODY, LARGEST_HEAD};

#[derive(Debug)]
pub enum Refusal {
    CutShort(io::ErrorKind),
    NotPost,
    HeadTooLarge,
    Origin(String),
    NoLength,
    BodyTooLarge,
    NotUtf8,
    Json(cp_json::Error),
    Field { name: &'static str, wanted: &'static str },
}

impl Refusal {
    pub(crate) fn status(&self) -> &'static str {
        match self {
            Self::NotPost => "405 Method Not Allowed",
            Self::HeadTooLarge => "431 Request Header Fields Too Large",
            Self::Origin(_) => "403 Forbidden",
            Self::NoLength => "411 Length Required",
            Self::BodyTooLarge => "413 Content Too Large",
            Self::CutShort(_) | Self::NotUtf8 | Self::Json(_) | Self::Field { .. } => {
                "400 Bad Request"
            }
        }
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::CutShort(error.kind())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::CutShort(cause) => write!(f, "it was cut short ({cause})"),
            Self::NotPost => write!(f, "it is no POST"),
            Self::HeadTooLarge => write!(f, "its headers are over {} KiB", LARGEST_HEAD >> 10),
            Self::Origin(origin) => {
                write!(f, "its Origin is {origin:?}, a web page and not the extension")
            }
            Self::NoLength => write!(f, "it has no valid Content-Length"),
            Self::BodyTooLarge => write!(f, "its body is over {} MiB", LARGEST_BODY >> 20),
            Self::NotUtf8 => write!(f, "its body is not UTF-8"),
            Self::Json(error) => write!(f, "its body is bad JSON: {error}"),
            Self::Field { name, wanted } => write!(f, "its `{name}` must be {wanted}"),
        }
    }
}
