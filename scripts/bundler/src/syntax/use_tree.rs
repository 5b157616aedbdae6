//! `use` declarations as flat lists of imports.

use super::item::{item_at, Item};
use super::{code, split_at_commas, Token, Tokens};

/// One name or glob that a declaration brings in.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// As written, less a final `self`. A leading `::` is an empty segment, and a glob ends in `*`.
    pub path: Vec<&'static str>,
    pub rename: Option<&'static str>,
    /// Written `name::{self}`, which leaves out a function or macro of the same name.
    pub is_self: bool,
}

impl Import {
    pub fn is_glob(&self) -> bool {
        self.path.last() == Some(&"*")
    }

    /// The path's segments as names.
    pub fn names(&self) -> Vec<&'static str> {
        self.path.iter().map(|segment| segment.trim_start_matches("r#")).collect()
    }

    /// What the imported item is called where it comes from.
    pub fn source(&self) -> &'static str {
        self.path.last().map_or("", |segment| segment.trim_start_matches("r#"))
    }

    /// What it is called from here on.
    pub fn binding(&self) -> &'static str {
        self.rename.map_or(self.source(), |name| name.trim_start_matches("r#"))
    }
}

pub fn imports(tokens: &[Token], declaration: &Item) -> Vec<Import> {
    let mut imports = Vec::new();
    flatten(&tokens[declaration.keyword + 1..declaration.body()], Vec::new(), &mut imports);
    imports
}

/// The imports of the declaration whose `use` is at `index`. None for any other token.
pub fn imports_at(tokens: &[Token], index: usize) -> Vec<Import> {
    let declaration = (tokens[index].text == "use").then(|| item_at(tokens, index)).flatten();
    declaration.map_or(Vec::new(), |item| imports(tokens, &item))
}

fn flatten(tree: &[Token], mut path: Vec<&'static str>, imports: &mut Vec<Import>) {
    let mut rename = None;
    for (index, token) in tree.iter().enumerate() {
        match token.text {
            "::" if index == 0 => path.push(""),
            "::" => {}
            "{" => {
                split_at_commas(token.inner())
                    .for_each(|tree| flatten(tree, path.clone(), imports));
                return;
            }
            "as" => {
                rename = Some(tree.text(index + 1));
                break;
            }
            segment => path.push(segment),
        }
    }
    let is_self = path.len() > 1 && path.last() == Some(&"self");
    path.truncate(path.len() - usize::from(is_self));
    imports.push(Import { path, rename, is_self });
}

/// The tokens between `use` and `;` for at least one import.
pub fn tree(imports: &[Import]) -> Vec<Token> {
    let segments = |import: &Import| {
        import.path.iter().copied().chain(import.is_self.then_some("self")).collect::<Vec<_>>()
    };
    let paths: Vec<Vec<&str>> = imports.iter().map(segments).collect();
    let is_shared = |&index: &usize| {
        paths.iter().all(|path| index + 1 < path.len() && path[index] == paths[0][index])
    };
    let shared = (0..).take_while(is_shared).count();
    let tail = |(import, path): (&Import, &Vec<&str>)| {
        let rest = match &path[shared..] {
            [parents @ .., "self"] if !parents.is_empty() => parents.join("::") + "::{self",
            rest => rest.join("::"),
        };
        let rename = import.rename.map_or(String::new(), |name| format!(" as {name}"));
        let close = if rest.ends_with("{self") { "}" } else { "" };
        format!("{rest}{rename}{close}")
    };
    let tails: Vec<String> = imports.iter().zip(&paths).map(tail).collect();
    let head: String = paths[0][..shared].iter().flat_map(|segment| [segment, "::"]).collect();
    match &tails[..] {
        [only] if !imports[0].is_self => code(head + only),
        _ => code(format!("{head}{{{}}}", tails.join(", "))),
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn any_selection_of_imports_is_written_back_with_its_meaning() {
        let parse = |tokens: Vec<Token>| imports(&tokens, &item_at(&tokens, 0).unwrap());
        let all = parse(code("use {a::{self as z, b::{self, *}, r#c as _,}, ::d::e};"));
        assert_eq!(all.iter().map(Import::binding).collect::<Vec<_>>(), ["z", "b", "*", "_", "e"]);
        for mask in 1..32 {
            let kept = (0..5).filter(|bit| mask >> bit & 1 == 1);
            let kept: Vec<Import> = kept.map(|index| all[index].clone()).collect();
            assert_eq!(parse([code("use"), tree(&kept), code(";")].concat()), kept);
        }
    }
}
