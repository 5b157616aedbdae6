//! Why a problem cannot be added.

use std::fmt;
use std::path::PathBuf;

use cp_system::text;

pub enum ScaffoldError {
    BadName { name: String, obstacle: Obstacle },
    NoCpIo,
    NoMember(String),
}

pub enum Obstacle {
    Characters,
    Shape,
    Reserved,
    TakenBy(String),
    Inside(String),
    Exists(PathBuf),
}

impl fmt::Display for ScaffoldError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BadName { name, obstacle } => write!(f, "cannot add {name:?}: {obstacle}"),
            Self::NoCpIo => {
                write!(f, "no member depends on `cp-io` yet; add it to one by path or git URL")
            }
            Self::NoMember(name) => write!(
                f,
                "Cargo found no new package `{name}`; the template must say name = \"@name@\""
            ),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Characters => write!(
                f,
                "use small letters, digits, `-`, `_` and `/`, and start with a letter, as in boj-1000"
            ),
            Self::Shape => {
                write!(f, "use at most 64 characters, with no two of `-`, `_` and `/` in a row")
            }
            Self::Reserved => write!(f, "the name is reserved; choose another"),
            Self::TakenBy(package) => write!(f, "the name is taken by the package `{package}`"),
            Self::Inside(package) => write!(f, "it would be inside the package `{package}`"),
            Self::Exists(path) => write!(f, "{} already exists", text::path(path)),
        }
    }
}
