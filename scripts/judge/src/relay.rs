//! Carries bytes from one program to the other, and writes down who said what.
//!
//! With plain pipes, one side's death would kill the other by `SIGPIPE` or an early end of input,
//! and the blame would fall on the wrong one. A relay goes on reading whatever happens to its
//! listener, and leaves it to its caller to close the listener's input.

use std::fs::File;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::Mutex;

use cp_system::process::{Stop, Watch};

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

pub struct Relay<'a> {
    pub speaker: Speaker,
    pub watch: &'a Watch,
    /// The speaker is stopped past this many bytes.
    pub limit: u64,
    pub conversation: &'a Conversation,
}

pub struct Relayed {
    pub bytes: u64,
    pub listener: ChildStdin,
}

impl Relay<'_> {
    /// Returns once the speaker's output has ended.
    pub fn carry(self, mut speaker: ChildStdout, mut listener: ChildStdin) -> Relayed {
        let mut buffer = vec![0; 1 << 16];
        let mut bytes = 0;
        while let Ok(length @ 1..) = speaker.read(&mut buffer) {
            bytes += length as u64;
            if bytes > self.limit {
                self.watch.stop(Stop::Output);
                continue;
            }
            // Written down first, so that no reply can come before it.
            self.conversation.record(self.speaker, &buffer[..length]);
            let _ = listener.write_all(&buffer[..length]);
        }
        Relayed { bytes, listener }
    }
}

pub struct Conversation(Mutex<Log>);

struct Log {
    file: BufWriter<File>,
    /// Whose line has no ending yet.
    unfinished: Option<Speaker>,
    line: Vec<u8>,
    error: Option<io::Error>,
}

impl Conversation {
    pub fn new(file: File) -> Self {
        let file = BufWriter::new(file);
        Self(Mutex::new(Log { file, unfinished: None, line: Vec::new(), error: None }))
    }

    fn record(&self, speaker: Speaker, bytes: &[u8]) {
        let mut log = self.0.lock().expect("nothing panics with the lock");
        if log.error.is_none() {
            log.error = log.write(speaker, bytes).err();
        }
    }

    pub fn finish(self) -> io::Result<()> {
        let mut log = self.0.into_inner().expect("nothing panics with the lock");
        log.error.map_or_else(|| log.file.flush(), Err)
    }
}

impl Log {
    fn write(&mut self, speaker: Speaker, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            if self.unfinished != Some(speaker) {
                if self.unfinished.is_some() {
                    self.file.write_all(b"\n")?;
                }
                self.file.write_all(match speaker {
                    Speaker::Solution => b"solution:   ",
                    Speaker::Interactor => b"interactor: ",
                })?;
            }
            self.line.clear();
            bytes.read_until(b'\n', &mut self.line)?;
            self.file.write_all(&self.line)?;
            self.unfinished = if self.line.ends_with(b"\n") { None } else { Some(speaker) };
        }
        Ok(())
    }
}
