//! Lines and columns. They are counted once a refill, so that reading a token need not.

/// Both count from 1, and columns count characters.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

impl Position {
    /// Where `text` ends, if it starts here.
    pub fn after(mut self, mut text: &[u8]) -> Self {
        let newlines = count(text, |byte| byte == b'\n');
        if newlines > 0 {
            self.line += newlines;
            self.column = 1;
            text = text.rsplit(|&byte| byte == b'\n').next().unwrap_or(text);
        }
        self.column += count(text, |byte| !matches!(byte, 0x80..=0xBF));
        self
    }
}

/// Counts in runs whose total fits a byte, which the compiler turns into vector code.
fn count(text: &[u8], wanted: impl Fn(u8) -> bool) -> u64 {
    let in_run = |run: &[u8]| run.iter().map(|&byte| wanted(byte) as u8).sum::<u8>() as u64;
    let runs = text.chunks_exact(128);
    in_run(runs.remainder()) + runs.map(in_run).sum::<u64>()
}
