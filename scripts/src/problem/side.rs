//! A side target: a program in `src/bin` or `examples` that is not its package's main binary.

use std::path::Path;

use cp_toolchain::{Package, Target, TargetKind};

#[derive(Clone, Copy)]
pub struct SideTarget<'a> {
    pub target: &'a Target,
    /// `src/bin/b.rs`, or the folder of `src/bin/b/main.rs`.
    pub path: &'a Path,
}

impl<'a> SideTarget<'a> {
    pub fn all_of(package: &'a Package) -> Vec<Self> {
        let mut all = Vec::new();
        for target in &package.targets {
            let folder = package.folder().join(match target.kind {
                TargetKind::Binary if package.main_binary() != Some(target) => "src/bin",
                TargetKind::Example => "examples",
                _ => continue,
            });
            if let Some(entry) = target.root.ancestors().find(|it| it.parent() == Some(&folder)) {
                let owns_folder = entry.join("main.rs") == target.root;
                all.push(Self { target, path: if owns_folder { entry } else { &target.root } });
            }
        }
        all
    }

    pub fn name(self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }
}
