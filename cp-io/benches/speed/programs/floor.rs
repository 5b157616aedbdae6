//! Reads and discards.

use std::io::Read;

fn main() -> std::io::Result<()> {
    let mut buffer = [0; 1 << 16];
    while std::io::stdin().read(&mut buffer)? > 0 {}
    Ok(())
}
