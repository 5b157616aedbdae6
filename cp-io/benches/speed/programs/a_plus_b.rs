fn main() {
    cp_io::run(|input, output| {
        let (a, b): (i64, i64) = input.read()?;
        output.line(a + b);
        Ok(())
    });
}
