//! The two `Cargo.toml`s that a new problem touches. Cargo checks the result afterwards.

use std::path::Path;

use cp_system::error::{Error, Result};
use cp_toolchain::workspace::Workspace;

pub fn for_problem(name: &str, root: &str, workspace: &Workspace) -> Result<String> {
    let defaults = [
        ("version", "\"0.1.0\""),
        ("edition", "\"2021\""),
        ("rust-version", "\"1.75\""),
        ("publish", "false"),
    ];
    let package = defaults.map(|(key, value)| match find_key(root, "workspace.package", key) {
        Some(_) => format!("{key}.workspace = true"),
        None => format!("{key} = {value}"),
    });
    let lints = if root.contains("[workspace.lints") {
        "[lints]\nworkspace = true"
    } else {
        "[lints.rust]\nunexpected_cfgs = { level = \"warn\", check-cfg = [\"cfg(ONLINE_JUDGE)\"] }"
    };
    let [io, rng] = library_sources(workspace)?;
    let values = [
        ("name", name),
        ("package", &package.join("\n")),
        ("lints", lints),
        ("cp-io", &io),
        ("cp-rng", &rng),
    ];
    // In one pass, so that a value is never taken for a placeholder.
    let parts = include_str!("../../../template/Cargo.toml.in").split('@');
    Ok(parts
        .map(|part| values.iter().find(|(key, _)| *key == part).map_or(part, |(_, value)| value))
        .collect())
}

/// Takes `cp-io` from where the workspace already does, and `cp-rng` from beside it.
fn library_sources(workspace: &Workspace) -> Result<[String; 2]> {
    let find = |name| workspace.packages().find(|package| package.name() == name);
    let Some(io) = find("cp-io") else {
        return Err(Error::Setup(
            "no member depends on `cp-io` yet; add it to one by path or git URL".into(),
        ));
    };
    if let Some(source) = io.source().and_then(|source| source.strip_prefix("git+")) {
        let source = source.split('#').next().unwrap_or(source);
        let (url, query) = source.split_once('?').unwrap_or((source, ""));
        let pin = query
            .split_once('=')
            .map(|(key, value)| format!(", {key} = {}", quoted(&value.replace("%2F", "/"))));
        let line = format!("git = {}{}", quoted(url), pin.unwrap_or_default());
        return Ok([line.clone(), line]);
    }
    let beside = io.folder().with_file_name("scripts").join("rng");
    let rng = find("cp-rng").map_or(&*beside, |package| package.folder());
    Ok([io.folder(), rng]
        .map(|folder| format!("path = {}", quoted(&from_member(workspace.root(), folder)))))
}

/// The way to `target` from a folder directly under `root`.
fn from_member(root: &Path, target: &Path) -> String {
    let shared = root
        .ancestors()
        .enumerate()
        .find_map(|(up, above)| Some((up, target.strip_prefix(above).ok()?)));
    let Some((up, rest)) = shared else { return target.display().to_string() };
    let names: Vec<_> = rest.iter().map(|name| name.to_string_lossy()).collect();
    "../".repeat(up + 1) + &names.join("/")
}

fn quoted(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() => format!("\\u{:04X}", u32::from(character)),
        _ => character.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// The offset just after `key =` in `[table]`.
fn find_key(manifest: &str, table: &str, key: &str) -> Option<usize> {
    let (mut offset, mut in_table) = (0, false);
    for line in manifest.split_inclusive('\n') {
        let content = line.trim_start_matches(['\u{FEFF}', ' ', '\t']);
        if let Some((header, _)) = content.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            in_table = header.trim() == table;
        }
        match line.split_once('=') {
            Some((name, _)) if in_table && name.trim() == key => {
                return Some(offset + name.len() + 1)
            }
            _ => offset += line.len(),
        }
    }
    None
}

/// The root manifest with `name` first among its members, which no comment or comma can spoil.
pub fn with_member(root: &str, name: &str) -> String {
    let newline = if root.contains("\r\n") { "\r\n" } else { "\n" };
    let Some(open) = find_key(root, "workspace", "members")
        .and_then(|key| Some(key + root[key..].find('[')? + 1))
    else {
        let members = format!("[workspace]{newline}members = [\"{name}\"]");
        return match root.contains("[workspace]") {
            true => root.replacen("[workspace]", &members, 1),
            false => format!("{root}{newline}{members}{newline}"),
        };
    };
    let (before, after) = root.split_at(open);
    match after.starts_with(newline) {
        true => format!("{before}{newline}    \"{name}\",{after}"),
        false => format!("{before}\"{name}\", {after}"),
    }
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
            assert_eq!(super::with_member(before, "new"), after);
        }
    }
}
