//! Each file in `tests/bundling` is a workspace whose bundle must print what Cargo's build prints.
//!
//! `--- PATH` starts a file. A `Cargo.toml` goes on from within `[package]`; without one, `app`
//! depends on every other crate. Sections named with `@` are not files:
//!
//! - `@present`, `@absent`: lines that the pruned bundle must and must not hold.
//! - `@refused`: bundling must fail and say these lines.
//! - `@pruned-only`: unused code stands in the way of `--keep-unused`.
//! - `@windows`: save the sources with a byte order mark and CRLF.

use std::collections::{BTreeMap, BTreeSet};

use crate::sandbox::{Sandbox, ECHO};

fn check(case: &str) {
    let case = format!("\n{case}");
    let sections = case
        .split("\n--- ")
        .skip(1)
        .map(|section| section.split_once('\n').unwrap_or((section, "")));
    let sections: BTreeMap<&str, &str> = sections.collect();
    let lines = |name| sections.get(name).map_or(Vec::new(), |text| text.lines().collect());
    let sandbox = unpack(&sections);

    if sections.contains_key("@refused") {
        sandbox.write("target/bundles/app.rs", "stale");
        sandbox.run(&["bundle", "app"]).expect(1, &lines("@refused"));
        return assert!(!sandbox.has("target/bundles/app.rs"));
    }
    sandbox.test(
        "as-cargo",
        "-",
        &sandbox.cargo(&["run", "--quiet", "--package=app"]).expect(0, &[]).stdout,
    );
    sandbox.run(&["judge"]).expect(0, &["AC"]).without("warning");
    let bundle = sandbox.read("target/bundles/app.rs");
    assert!(!bundle.contains(env!("CARGO_TARGET_TMPDIR")), "{bundle}");
    lines("@present").iter().for_each(|line| assert!(bundle.contains(line), "no {line}: {bundle}"));
    lines("@absent").iter().for_each(|line| assert!(!bundle.contains(line), "{line}: {bundle}"));
    if !sections.contains_key("@pruned-only") {
        // A limit that the whole libraries only meet when squeezed tests both at once.
        let size =
            sandbox.run(&["bundle", "--keep-unused", "--output=-"]).expect(0, &[]).stdout.len();
        sandbox.write(
            "app/Cargo.toml",
            format!("{}source-limit-bytes = {}", sandbox.read("app/Cargo.toml"), size - 1),
        );
        sandbox.run(&["judge", "--keep-unused"]).expect(0, &["AC", "squeezed"]);
    }
}

fn unpack(sections: &BTreeMap<&str, &str>) -> Sandbox {
    let sandbox = Sandbox::new();
    let crates: BTreeSet<&str> =
        sections.keys().filter_map(|path| Some(path.split_once("/src/")?.0)).collect();
    sandbox.members(&Vec::from_iter(crates.iter().copied()));
    for (path, text) in sections.iter().filter(|(path, _)| !path.starts_with('@')) {
        let for_windows = || format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        sandbox.write(path, sections.get("@windows").map_or(text.to_string(), |_| for_windows()));
    }
    let libraries = crates.iter().filter(|&&name| name != "app");
    let on_all = libraries.fold("[dependencies]".to_owned(), |text, name| {
        format!("{text}\n{name}.path = \"../{name}\"")
    });
    for &name in &crates {
        let given = sections.get(&*format!("{name}/Cargo.toml")).copied();
        match name {
            "app" => sandbox
                .package(name, &format!("{}\n[package.metadata.judge]", given.unwrap_or(&on_all))),
            _ => sandbox.package(name, given.unwrap_or("")),
        }
    }
    sandbox
}

macro_rules! cases {
    ($($name:ident),* $(,)?) => {
        $(#[test]
        fn $name() {
            check(include_str!(concat!("../bundling/", stringify!($name), ".txt")));
        })*

        #[test]
        fn no_case_is_left_out() {
            let files = std::fs::read_dir("tests/bundling").unwrap().count();
            assert_eq!(files, [$(stringify!($name)),*].len());
        }
    };
}

cases! {
    compile_error_in_a_library,
    crate_attributes,
    crates_named_as_functions,
    dependency_graph,
    exported_macros_mean_the_caller,
    features_and_tests,
    includes,
    lints_spare_other_crates_macros,
    literals_and_comments,
    macros_as_arguments_and_results,
    macros_by_path_and_macro_use,
    module_layouts,
    module_named_as_its_crate,
    older_edition,
    pruning_follows_macros_by_any_name,
    pruning_keeps_what_acts_unnamed,
    pruning_removes_the_unused,
    refused_build_script,
    refused_cyclic_module,
    refused_edition_2015,
    refused_edition_change,
    refused_feature_made_by_a_macro,
    refused_hidden_method_in_a_shared_macro,
    refused_machine_variable,
    refused_macro_with_two_meanings,
    refused_missing_module,
    refused_newer_edition,
    refused_procedural_macro,
    restricted_visibility,
    solution_macros_stay_out_of_libraries,
    ways_to_name,
}

#[test]
fn the_solution_comes_first_as_written_and_the_bytes_do_not_depend_on_the_place() {
    let source = "//! Header.\n\nuse lib::{self as l, f};   // odd  spacing\n\nfn main() {\n\tf(); l::f(); /* é */\n}\n";
    let case = BTreeMap::from([("app/src/main.rs", source), ("lib/src/lib.rs", "pub fn f() {}")]);
    let [first, second] =
        [(); 2].map(|()| unpack(&case).run(&["bundle", "--output", "-"]).expect(0, &[]).stdout);
    assert!(first.starts_with(&format!("{source}\n// lib 0.1.0\n")), "{first}");
    assert_eq!(first, second);
}

#[test]
fn a_bundle_over_the_limit_fails_with_both_sizes() {
    let sandbox = Sandbox::with_problem("source-limit-bytes = 10", "fn main() {}\n");
    sandbox
        .run(&["bundle"])
        .expect(1, &["has 13 bytes, and 13 when squeezed, but the limit is 10"]);
    assert!(!sandbox.has("target/bundles/app.rs"));
}

#[test]
fn deep_nesting_is_refused() {
    let sandbox = Sandbox::with_problem("", &format!("fn main() {{ {} }}", "(".repeat(100_000)));
    sandbox.run(&["bundle"]).expect(1, &["nested more than 256 levels", "app/src/main.rs:1"]);
}

#[test]
fn output_goes_to_a_file_but_never_over_a_source() {
    let sandbox = Sandbox::with_problem("", ECHO);
    sandbox.run(&["bundle", "--output", "copy.rs"]).expect(0, &["wrote copy.rs"]);
    assert_eq!(sandbox.read("copy.rs"), sandbox.read("target/bundles/app.rs"));
    for source in ["app/src/main.rs", "app/Cargo.toml"] {
        sandbox.run(&["bundle", "--output", source]).expect(2, &["own sources"]);
    }
    assert_eq!(sandbox.read("app/src/main.rs"), ECHO);
}
