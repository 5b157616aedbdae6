//! The two `Cargo.toml`s that a new problem touches. Cargo checks the result afterwards.

use std::path::Path;

use cp_system::{bail, Result};
use cp_toolchain::Workspace;

use super::toml::{self, quoted, Document};
use crate::problem::Site;

/// The values of a manifest template's placeholders, for a problem directly under the root.
pub fn placeholders(
    root_manifest: &str,
    workspace: &Workspace,
    site: Option<&Site>,
    has_edition_2024: bool,
) -> Result<Vec<(&'static str, String)>> {
    let root = Document::new(root_manifest);
    let lints = if root.has(&["workspace", "lints"]) {
        "[lints]\nworkspace = true"
    } else {
        "[lints.rust]\nunexpected_cfgs = { level = \"warn\", check-cfg = [\"cfg(ONLINE_JUDGE)\"] }"
    };
    let [io, rng] = library_sources(workspace)?;
    Ok(vec![
        ("package", package_keys(&root, site, has_edition_2024)),
        ("lints", lints.into()),
        ("cp-io", io),
        ("cp-rng", rng),
    ])
}

/// Each is inherited if the workspace has it, and the site has nothing against it.
fn package_keys(root: &Document, site: Option<&Site>, has_edition_2024: bool) -> String {
    let key = |key: &str, default: &str| match root.has(&["workspace", "package", key]) {
        true => format!("{key}.workspace = true"),
        false => format!("{key} = {default}"),
    };
    let inherited = root.value(&["workspace", "package", "edition"]).unwrap_or("");
    let own = inherited.trim_matches(['"', '\'']).parse().unwrap_or(2021);
    let edition =
        site.map(|site| site.edition_for(own)).filter(|&it| it < 2024 || has_edition_2024);

    let mut lines = vec![key("version", "\"0.1.0\"")];
    lines.push(match edition {
        Some(edition) if edition != own => format!("edition = \"{edition}\""),
        _ => key("edition", "\"2021\""),
    });
    // Where the site's compiler is known, the workspace's version would only mislead the editor.
    if site.map_or(true, |site| site.rust.is_none()) {
        lines.push(key("rust-version", if own < 2024 { "\"1.75\"" } else { "\"1.85\"" }));
    }
    lines.push(key("publish", "false"));
    lines.join("\n")
}

/// Takes `cp-io` from where the workspace already does, and `cp-rng` from beside it.
fn library_sources(workspace: &Workspace) -> Result<[String; 2]> {
    let Some(io) = workspace.package("cp-io") else {
        bail!("no member depends on `cp-io` yet; add it to one by path or git URL");
    };
    if let Some(source) = io.source.as_ref().and_then(|source| source.strip_prefix("git+")) {
        let source = source.split('#').next().unwrap_or(source);
        let (url, query) = source.split_once('?').unwrap_or((source, ""));
        let mut keys = format!("git = {}", quoted(url));
        if let Some((key, value)) = query.split_once('=') {
            keys += &format!(", {key} = {}", quoted(&value.replace("%2F", "/")));
        }
        return Ok([keys.clone(), keys]);
    }
    let beside = io.folder().with_file_name("scripts").join("rng");
    let rng = workspace.package("cp-rng").map_or(&*beside, |package| package.folder());
    let path_key = |folder| format!("path = {}", quoted(&from_member(&workspace.root, folder)));
    Ok([path_key(io.folder()), path_key(rng)])
}

/// The way to `target` from a folder directly under `root`.
fn from_member(root: &Path, target: &Path) -> String {
    for (steps_up, above) in root.ancestors().enumerate() {
        if let Ok(rest) = target.strip_prefix(above) {
            let names: Vec<_> = rest.iter().map(|name| name.to_string_lossy()).collect();
            return "../".repeat(steps_up + 1) + &names.join("/");
        }
    }
    target.display().to_string()
}

/// A manifest that was written for a folder directly under the root, for one `depth` further down.
pub fn moved_down(manifest: &str, depth: usize) -> String {
    let mut moved = manifest.to_owned();
    for entry in Document::new(manifest).entries.iter().rev() {
        let value = &manifest[entry.value.clone()];
        let path = value.trim_start_matches(['"', '\'']);
        if entry.path.last().is_some_and(|key| key == "path") && leaves_folder(path) {
            moved.insert_str(entry.value.end - path.len(), &"../".repeat(depth));
        }
    }
    moved
}

fn leaves_folder(path: &str) -> bool {
    let mut depth = 0;
    let is_outside = |part| {
        depth += match part {
            "" | "." => 0,
            ".." => -1,
            _ => 1,
        };
        depth < 0
    };
    !Path::new(path).has_root() && path.split(['/', '\\', '"', '\'']).any(is_outside)
}

/// The root manifest with `new` first among its members, which no comment or comma can spoil.
pub fn with_members(root: &str, new: &[String]) -> String {
    const MEMBERS: &[&str] = &["workspace", "members"];
    let document = Document::new(root);
    let mut names = Vec::new();
    for name in new.iter().map(|name| quoted(name)) {
        let is_listed =
            |line: &str| line.split('#').next().is_some_and(|code| code.contains(&name));
        if !names.contains(&name) && !document.value(MEMBERS).unwrap_or("").lines().any(is_listed) {
            names.push(name);
        }
    }
    let Some(list) = document.value(MEMBERS) else {
        return document.with(MEMBERS, &format!("[{}]", names.join(", ")));
    };
    let newline = toml::newline_of(root);
    let old = list.strip_prefix('[').unwrap_or(list);
    let mut list = "[".to_owned();
    for name in names {
        if old.starts_with(newline) {
            list += &format!("{newline}    {name},");
        } else {
            list += &format!("{name}, ");
        }
    }
    document.with(MEMBERS, &(list + old))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_member_is_added_however_the_list_is_laid_out() {
        for (before, after) in [
            ("[workspace]\nmembers = [\"a\"] # ]\n", "[workspace]\nmembers = [\"new\", \"a\"] # ]\n"),
            (
                "\u{FEFF}[workspace] \r\n# members = []\r\ndefault-members = []\r\n members=[\r\n]",
                "\u{FEFF}[workspace] \r\n# members = []\r\ndefault-members = []\r\n members=[\r\n    \"new\",\r\n]",
            ),
            ("[workspace]\n", "[workspace]\nmembers = [\"new\"]\n"),
            ("[package]\n", "[package]\n\n[workspace]\nmembers = [\"new\"]\n"),
        ] {
            assert_eq!(super::with_members(before, &["new".into()]), after);
        }
    }

    #[test]
    fn only_paths_that_leave_the_folder_are_moved() {
        let manifest =
            "a = { path = \"../a\" }\nb.path = '../b'\npath = \"stress/x.rs\" # path = \"..\"";
        let moved = "a = { path = \"../../a\" }\nb.path = '../../b'\npath = \"stress/x.rs\" # path = \"..\"";
        assert_eq!(super::moved_down(manifest, 1), moved);
        for (before, after) in [
            ("'./../a'", "'.././../a'"),
            ("\"src/../../a\"", "\"../src/../../a\""),
            ("'''..'''", "'''../..'''"),
            ("'..a/../b'", "'..a/../b'"),
            ("'/a/../../b'", "'/a/../../b'"),
        ] {
            assert_eq!(
                super::moved_down(&format!("path = {before}"), 1),
                format!("path = {after}")
            );
        }
    }
}
