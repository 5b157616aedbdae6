fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = text.split_ascii_whitespace().map(|token| token.parse::<i64>().unwrap());
    println!("{}", numbers.sum::<i64>());
}
