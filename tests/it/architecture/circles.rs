//! No two modules of the same parent import each other, directly or by way of others.
//!
//! A module may use its parent's items, which is how Rust spreads the methods of one type over several files.

use std::collections::{BTreeMap, BTreeSet};

use super::source::{ModulePath, SourceFile, is_within, product_files};
use super::{WRITE_CAPABILITY, assert_none};

/// For each module, the siblings that it imports, with one file that does so.
type Imports = BTreeMap<ModulePath, BTreeMap<ModulePath, String>>;

#[test]
fn no_imports_run_in_a_circle() {
    let imports = imports_between_siblings(&product_files());
    let mut faults = Vec::new();
    for (module, siblings) in &imports {
        for (sibling, evidence) in siblings {
            if leads_to(&imports, sibling, module) {
                faults.push(format!("{evidence}, which leads back to {}", module.join("::")));
            }
        }
    }
    assert_none(faults, "Move what both sides need into a module of its own.");
}

fn imports_between_siblings(files: &[SourceFile]) -> Imports {
    let mut real_paths = BTreeMap::new();
    for file in files {
        for item in file.exports() {
            real_paths.insert([&file.module[..], &item[item.len() - 1..]].concat(), item);
        }
    }
    let modules: BTreeSet<&[String]> = files.iter().map(|file| &file.module[..]).collect();
    let mut imports = Imports::new();
    for file in files {
        for import in file.imports().into_iter().filter(|import| !is_within(import, WRITE_CAPABILITY)) {
            let import = real_path(import, &real_paths);
            let shared = file.module.iter().zip(&import).take_while(|(own, other)| own == other).count();
            if let (Some(own), Some(sibling)) = (file.module.get(..=shared), import.get(..=shared))
                && modules.contains(sibling)
            {
                let evidence = format!("{} imports {}", file.path.display(), import.join("::"));
                imports.entry(own.to_vec()).or_default().insert(sibling.to_vec(), evidence);
            }
        }
    }
    imports
}

/// Follows `pub use` lines, so that `books::Money` counts as an import of `books::money`.
fn real_path(path: ModulePath, real_paths: &BTreeMap<ModulePath, ModulePath>) -> ModulePath {
    for length in 1..=path.len() {
        if let Some(real) = real_paths.get(&path[..length]).filter(|real| !real.starts_with(&path[..length])) {
            return real_path([real, &path[length..]].concat(), real_paths);
        }
    }
    path
}

fn leads_to(imports: &Imports, start: &ModulePath, goal: &ModulePath) -> bool {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(module) = waiting.pop() {
        if seen.insert(module) {
            waiting.extend(imports.get(module).into_iter().flat_map(BTreeMap::keys));
        }
    }
    seen.contains(goal)
}
