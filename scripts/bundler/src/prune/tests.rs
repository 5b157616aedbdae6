use crate::testing::{Code, Crates};
use crate::Pruning;

fn bold(main: &str, library: &str) -> Code {
    Crates::with_library(&format!("use lib::*; fn main() {{ {main} }}"), library)
        .text(Pruning::Bold)
}

#[test]
fn an_item_stays_by_what_a_name_means_and_not_by_the_name() {
    let library = "pub mod a { pub struct S; pub struct T; } pub mod b { pub struct S(u8); }
        pub use {a::{S, T}, b::{S as U}};";
    bold("S", library).has("pub mod a { pub struct S; } pub use {a::{S,},};").lacks("b");
}

#[test]
fn a_method_needs_its_type_its_name_and_its_arity() {
    let library = "pub struct A; impl A { fn f(&self) {} fn g(&self, x: u8) {} fn h() {} }
        pub struct B; impl B { fn f(&self) {} }";
    bold("A.f(); x.g(); A.h", library).has("impl A { fn f(&self) {} }").lacks("B");
    let careful = Crates::with_library("use lib::A;", library).text(Pruning::Careful);
    careful.has("fn g").has("fn h").lacks("B");
}

#[test]
fn an_impl_stays_once_all_that_its_header_names_does() {
    let library = "pub struct A; pub struct B; type C = A;
        mod m { impl Drop for crate::C {} impl From<crate::B> for crate::A {} }
        fn unused() { impl Default for A {} } pub struct P; impl<P> AsRef<P> for A {}";
    bold("A", library).has("impl Drop").has("impl Default").has("AsRef").lacks("From");
}

#[test]
fn a_trait_stays_where_it_is_in_scope_of_a_call() {
    let library = "mod a { pub trait A { fn f(&self) {} } }
        mod b { pub trait B { fn f(&self) {} } } pub use a::A; use b::B;";
    bold("1.f()", library).has("pub use a::A;").lacks("B");
}

#[test]
fn a_macro_call_stays_or_goes_with_all_that_it_makes() {
    let library = "macro_rules! m { ($a:ident $b:ident) => { pub struct $a($b); } } m!(A X);
        m!(B Y); struct X; struct Y;";
    bold("A", library).has("m!(A X); struct X;").lacks("Y");
}

#[test]
fn an_impl_for_floats_waits_for_a_float() {
    let library = "pub trait T {} impl T for u8 {} impl T for f64 {} pub struct S(f64);";
    bold("T; S; (0..1, a.0.1)", library).has("for u8").lacks("for f64");
    for float in ["1.5", "1e9", "2f32", "x as f64", "x.as_secs_f64()"] {
        bold(&format!("T; {float}"), library).has("for f64");
    }
}

#[test]
fn code_under_the_judges_conditions_keeps_what_it_names() {
    let library = "pub fn f() { #[cfg(windows)] g(); #[cfg(test)] h(); } fn g() {} fn h() {}
        mod unnamed { #[cfg(windows)] #[global_allocator] static A: u8 = 0; }";
    bold("f()", library).has("fn g").has("static A").lacks("fn h");
}
