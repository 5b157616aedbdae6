use super::expand;
use crate::syntax::code;
use crate::testing::Code;

fn expansion(rules: &str, arguments: &str) -> Option<Code> {
    Some(Code::of_tokens(&expand(&code(rules), &code(arguments), &mut 1000)?))
}

#[test]
fn the_first_rule_that_matches_all_the_arguments_counts() {
    let rules =
        "(a) => { first }; ($x:ident) => { second $x }; ($x:ident [$($y:tt)?]) => { third $($y)? }";
    for (arguments, result) in
        [("a", "first"), ("b", "second b"), ("a [c]", "third c"), ("a []", "third")]
    {
        assert_eq!(expansion(rules, arguments), Some(Code::of(result)));
    }
    assert_eq!(expansion(rules, "a [b c]"), None);
}

#[test]
fn repetitions_nest_and_repeat_what_is_outside_them() {
    let rules = "($t:ident: $($a:ident = $($b:literal)+),* $(,)?) => { $($($t $a $b)|+);* }";
    assert_eq!(
        expansion(rules, "T: x = 1 -2.5, y = 3,"),
        Some(Code::of("T x 1 | T x -2.5; T y 3"))
    );
}

#[test]
fn each_kind_of_fragment_ends_where_rustc_ends_it() {
    for (kind, separator, fragments) in [
        ("ty", "", ["Map<u8, Vec<u8>>", "u16", "u32"]),
        ("ty", ",", ["&'a mut dyn Fn(u8) -> u8", "[u8; 2]", "<T as U>::V"]),
        ("expr", ",", ["f::<A, B>(1) < 2", "|a, b| a", "if a { 1 } else { 2 }"]),
        ("pat", ",", ["Some(a) | None", "1..=2", "ref b"]),
        ("item", "", ["#[a] pub fn f() {}", "struct S;", "const C: S = S {};"]),
        ("meta", ",", ["a", "b(c)", "d = \"e\""]),
        ("tt", "", ["<<=", "1.5", "(a b)"]),
    ] {
        let rules = format!("($($x:{kind}){separator}*) => {{ $([$x])* }}");
        let expected = fragments.map(|fragment| format!("[{fragment}]")).concat();
        let arguments = fragments.join(&format!(" {separator} "));
        assert_eq!(expansion(&rules, &arguments), Some(Code::of(&expected)), "{kind}");
    }
}

#[test]
fn a_fragment_reaches_the_next_macro_in_one_piece() {
    let call =
        expand(&code("($v:vis $t:ty) => { next!($v $t) }"), &code("Vec<u8>"), &mut 100).unwrap();
    let next = code("($v:vis Vec<u8>) => { by_text }; ($v:vis $t:tt) => { $v type A = $t; }");
    let items = expand(&next, call[2].inner(), &mut 100).unwrap();
    assert_eq!(Code::of_tokens(&items), Code::of("type A = Vec<u8>;"));
}

#[test]
fn a_result_over_the_budget_is_none() {
    assert_eq!(expansion("($($x:tt)*) => { $($x $x)* }", &"a ".repeat(501)), None);
}
