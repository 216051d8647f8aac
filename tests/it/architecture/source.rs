//! Reads the product's source files, and finds what each of them imports and says.
//!
//! It relies on the layout that `cargo fmt` gives the code. Unit tests are left out, since they may use anything.

use std::fs;
use std::path::{Path, PathBuf};

/// A path from the crate's root, such as `["books", "money"]`.
pub type ModulePath = Vec<String>;

pub struct SourceFile {
    pub path: PathBuf,
    pub module: ModulePath,
    /// The text with its comments.
    pub text: String,
}

pub fn product_files() -> Vec<SourceFile> {
    let mut files = Vec::new();
    read_module(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs"), Vec::new(), &mut files);
    files
}

/// Every file in these folders of the project, unit tests included.
pub fn files_in(folders: &[&str]) -> Vec<PathBuf> {
    let mut waiting: Vec<PathBuf> =
        folders.iter().map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).collect();
    let mut files = Vec::new();
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(&path).expect("a folder").map(|entry| entry.expect("an entry").path()));
        } else {
            files.push(path);
        }
    }
    files
}

/// Follows the `mod` lines, as the compiler does.
fn read_module(path: &Path, module: ModulePath, files: &mut Vec<SourceFile>) {
    let whole = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let text = without_unit_tests(&whole);
    let has_own_folder = path.ends_with("mod.rs") || path.ends_with("lib.rs");
    let folder = if has_own_folder { path.with_file_name("") } else { path.with_extension("") };
    for child in text.lines().filter_map(declared_module) {
        let single_file = folder.join(format!("{child}.rs"));
        let child_path = if single_file.exists() { single_file } else { folder.join(child).join("mod.rs") };
        read_module(&child_path, [&module[..], &[child.to_owned()]].concat(), files);
    }
    files.push(SourceFile { path: path.to_owned(), module, text });
}

fn declared_module(line: &str) -> Option<&str> {
    let (visibility, name) = line.strip_suffix(';')?.split_once("mod ")?;
    if visibility.is_empty() || visibility.starts_with("pub") { Some(name) } else { None }
}

/// Drops each item that stands under `#[cfg(test)]` at the left margin.
fn without_unit_tests(text: &str) -> String {
    let mut kept = String::new();
    let mut is_in_test = false;
    for line in text.lines() {
        if line == "#[cfg(test)]" {
            is_in_test = true;
        } else if is_in_test {
            let ends_item = !line.starts_with(' ') && line.ends_with(['}', ';']);
            is_in_test = !ends_item;
        } else {
            kept.extend([line, "\n"]);
        }
    }
    kept
}

impl SourceFile {
    pub fn is_in(&self, module: &str) -> bool {
        is_within(&self.module, module)
    }

    /// Returns the code without its comments and string literals, and the contents of those literals.
    fn code_and_strings(&self) -> (String, Vec<String>) {
        let text = self.text.replace(r"\\", "").replace("'\"'", "").replace("\\\"", "");
        let (mut code, mut strings, mut rest) = (String::new(), Vec::new(), text.as_str());
        while !rest.is_empty() {
            let (before_quote, after_quote) = rest.split_once('"').unwrap_or((rest, ""));
            if let Some(comment) = before_quote.find("//") {
                code.push_str(&rest[..comment]);
                rest = rest[comment..].trim_start_matches(|character| character != '\n');
            } else {
                code.push_str(before_quote);
                let end = if before_quote.ends_with("r#") { "\"#" } else { "\"" };
                let (string, after_string) = after_quote.split_once(end).unwrap_or((after_quote, ""));
                strings.push(string.to_owned());
                rest = after_string;
            }
        }
        (code, strings)
    }

    fn code(&self) -> String {
        self.code_and_strings().0
    }

    pub fn words_in_code(&self) -> Vec<String> {
        words(&self.code())
    }

    pub fn words_in_strings(&self) -> Vec<String> {
        self.code_and_strings().1.iter().flat_map(|string| words(string)).collect()
    }

    /// Every path that begins with `crate::` or `super::`, in a `use` line or anywhere else, from the crate's root.
    pub fn imports(&self) -> Vec<ModulePath> {
        let code = self.code().replace("pub(in ", "pub(in_");
        let starts = code.match_indices("crate::").chain(code.match_indices("super::")).map(|(start, _)| start);
        let begins_path = |start: &usize| !code[..*start].ends_with(|c| is_word_character(c) || c == ':');
        starts
            .filter(begins_path)
            .flat_map(|start| paths(&mut &code[start..]))
            .map(|path| self.absolute(path))
            .collect()
    }

    /// The items that this module hands on with `pub use`, by their real paths.
    pub fn exports(&self) -> Vec<ModulePath> {
        let code = self.code();
        let statements = code.split(';').filter_map(|statement| statement.split_once("use "));
        let exported =
            statements.filter(|(before, _)| before.lines().last().is_some_and(|line| line.starts_with("pub")));
        exported.flat_map(|(_, mut tree)| paths(&mut tree)).map(|path| self.absolute(path)).collect()
    }

    fn absolute(&self, path: Vec<String>) -> ModulePath {
        let mut absolute = self.module.clone();
        for segment in path {
            match segment.as_str() {
                "crate" => absolute.clear(),
                "super" => drop(absolute.pop()),
                "self" | "" => {}
                _ => absolute.push(segment),
            }
        }
        absolute
    }
}

/// Whether `path` is `module`, written like `tools::framework`, or lies inside it.
pub fn is_within(path: &[String], module: &str) -> bool {
    format!("{}::", path.join("::")).starts_with(&format!("{module}::"))
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn words(text: &str) -> Vec<String> {
    text.split(|character| !is_word_character(character)).map(str::to_owned).collect()
}

/// Reads `a::{b, c::d}` from the start of `rest`, as the paths `a::b` and `a::c::d`.
fn paths(rest: &mut &str) -> Vec<Vec<String>> {
    if let Some(mut group) = rest.strip_prefix('{') {
        let mut all = Vec::new();
        loop {
            group = group.trim_start_matches([',', ' ', '\n']);
            if let Some(after) = group.strip_prefix('}') {
                *rest = after;
                return all;
            }
            all.extend(paths(&mut group));
            // This skips an `as` and its name.
            group = group.trim_start_matches(|character| character != ',' && character != '}');
        }
    }
    let (segment, after) = rest.split_at(rest.find(|character| !is_word_character(character)).unwrap_or(rest.len()));
    let tails = if let Some(tail) = after.strip_prefix("::") {
        *rest = tail;
        paths(rest)
    } else {
        *rest = after;
        vec![Vec::new()]
    };
    tails.into_iter().map(|tail| [vec![segment.to_owned()], tail].concat()).collect()
}

#[test]
fn imports_are_found_however_they_are_written() {
    let text = "use crate::{a::{self, B as C}, d::*};\n\
                use super::super::e; // crate::trailing, with one \"\n\
                const RAW: &str = r#\"<a href=\"https://crate::raw\">\"#;\n\
                // crate::comment\n\
                pub(in crate::x) fn f() { crate::g::h('\"', \"crate::string\") }\n\
                #[cfg(test)]\nmod tests {\n    use crate::test_only;\n}\n\
                use super::i;\n";
    let module = ["x", "y", "z"].map(str::to_owned).into();
    let file = SourceFile { path: PathBuf::new(), module, text: without_unit_tests(text) };
    let imports: Vec<String> = file.imports().iter().map(|path| path.join("::")).collect();
    assert_eq!(imports, ["a", "a::B", "d", "g::h", "x::e", "x::y::i"]);
}
