//! How a program ended.

use std::fmt;

use super::{Stop, Usage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Code(i32),
    Aborted,
    IllegalInstruction,
    ArithmeticFault,
    /// From a bad pointer, or a stack overflow that the system could not tell from one.
    SegmentationFault,
    StackOverflow,
    Signal(i32),
}

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub exit: Exit,
    /// Why the program was killed, if it was.
    pub stop: Option<Stop>,
    /// The total time and the peak memory.
    pub usage: Usage,
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exit code {code}"),
            Self::Aborted => write!(f, "aborted"),
            Self::IllegalInstruction => write!(f, "illegal instruction"),
            Self::ArithmeticFault => write!(f, "arithmetic fault"),
            Self::SegmentationFault => {
                write!(f, "segmentation fault, from a stack overflow or a bad pointer")
            }
            Self::StackOverflow => write!(f, "stack overflow"),
            Self::Signal(signal) => write!(f, "killed by signal {signal}"),
        }
    }
}
