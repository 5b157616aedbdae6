//! The same output through the writer or through std's macros, in a program that has both.

fn main() {
    let task = std::env::args().nth(1).unwrap_or_default();
    cp_io::run(|input, output| {
        let numbers = (0..input.read::<u64>()?).map(|index| index * index % 1_000_000_007);
        for x in numbers {
            match &task[..] {
                "lines/writer" => output.line(x),
                "lines/std" => println!("{x}"),
                "triples/writer" => output.line((x, x, x)),
                "triples/std" => println!("{x} {x} {x}"),
                "formats/writer" => writeln!(output, "{x} {x} {x}"),
                "formats/std" => println!("{x} {x} {x}"),
                "one-line/writer" => output.print((x, "")),
                _ => print!("{x} "),
            }
        }
        Ok(())
    });
}
