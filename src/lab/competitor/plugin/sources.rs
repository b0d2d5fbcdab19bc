//! From `--plugin [NAME=]PATH[(SETTINGS)]` to the files and settings that it stands for.

use std::borrow::Cow;
use std::env::consts::DLL_EXTENSION;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::lab::names::{self, stem, with_parameters};
use crate::lab::sorting::{sort_by, sort_by_key};

/// Stands for a number while a path is matched. No path has it.
const NUMBER: &str = "\0";
const MAX_NUMBERS: usize = 4;

/// One library or source file, with one value of each setting.
#[derive(Clone)]
pub struct Source {
    /// Its name without the settings.
    pub label: String,
    pub path: PathBuf,
    /// Macros for a source, and build options for an index.
    pub settings: Vec<(String, u64)>,
    /// It is a library that the user named by itself, so without it there is no run.
    pub is_required: bool,
}

impl Source {
    pub fn name(&self) -> String {
        let in_label = names::numbers(&self.label);
        if in_label.is_empty() || self.settings.is_empty() {
            return with_parameters(&self.label, &self.settings);
        }
        with_parameters(stem(&self.label), &[in_label, self.settings.clone()].concat())
    }
}

/// The variable that names the file's compiler, and its default. A library has none.
pub fn compiler_variable(path: &Path) -> Option<(&'static str, &'static str)> {
    match path.extension()?.to_str()? {
        "c" => Some(("CC", "cc")),
        "cpp" | "cc" | "cxx" | "C" | "CPP" => Some(("CXX", "c++")),
        _ => None,
    }
}

/// What one argument stands for.
pub fn list(argument: &Path) -> Result<Vec<Source>> {
    let (name, path, settings) = split(argument);
    let (name, mut files) = (name.as_deref(), Vec::new());
    let is_one_file = path.exists() && !path.is_dir();
    if is_one_file {
        ensure!(path.is_file(), "it is not a file");
        files.push((name.unwrap_or(&file_stem(&path)?).to_owned(), path));
    } else if path.is_dir() {
        let paths = fs::read_dir(&path)?.map(|file| Ok(file?.path())).collect::<Result<_>>()?;
        for path in plugins_among(paths) {
            files.push((prefixed(name, &file_stem(&path)?), path));
        }
        ensure!(!files.is_empty(), "the folder has no .c, .cpp or .{DLL_EXTENSION} file");
    } else {
        files = matching(&path.to_string_lossy(), name)?;
    }
    let (sweep, mut sources) = (names::sweep(settings)?, Vec::new());
    for (name, _) in &sweep[0] {
        ensure!(is_identifier(name), "`{name}` is not the name of a macro or an option");
    }
    for (label, path) in files {
        crate::lab::competitor::check_name(&label)?;
        let is_required = is_one_file && compiler_variable(&path).is_none();
        let path = std::path::absolute(path)?;
        sources.extend(sweep.iter().map(|settings| Source {
            label: label.clone(),
            path: path.clone(),
            settings: settings.iter().map(|&(name, value)| (name.into(), value)).collect(),
            is_required,
        }));
    }
    Ok(sources)
}

/// The name, the path and the settings. What exists as a path is not split further.
fn split(argument: &Path) -> (Option<String>, PathBuf, &str) {
    let Some(text) = argument.to_str().filter(|_| !argument.exists()) else {
        return (None, argument.into(), "");
    };
    let call = text.strip_suffix(')').and_then(|call| call.rsplit_once('('));
    let (text, settings) = call.filter(|(_, inside)| inside.contains('=')).unwrap_or((text, ""));
    match names::pair(text).ok().filter(|_| !Path::new(text).exists()) {
        Some((name, path)) => (Some(name), path.into(), settings),
        None => (None, text.into(), settings),
    }
}

fn file_stem(path: &Path) -> Result<String> {
    Ok(path.file_stem().and_then(OsStr::to_str).context("it has no name")?.into())
}

fn prefixed(name: Option<&str>, stem: &str) -> String {
    name.map_or(stem.into(), |prefix| format!("{prefix}-{stem}"))
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The sources and libraries, in order. A library beside its source is left out.
fn plugins_among(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let sources = Vec::from_iter(paths.iter().filter(|own| compiler_variable(own).is_some()));
    let built_here = Vec::from_iter(sources.iter().map(|own| own.with_extension(DLL_EXTENSION)));
    paths.retain(|path| {
        let is_library = path.extension() == Some(DLL_EXTENSION.as_ref());
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
        let is_plugin =
            compiler_variable(path).is_some() || is_library && !built_here.contains(path);
        is_plugin && !is_hidden && path.is_file()
    });
    sort_by(&mut paths, Ord::cmp);
    paths
}

/// The label and the path of each file that matches a glob. `{q}` there matches a number, which becomes
/// the parameter q.
fn matching(template: &str, name: Option<&str>) -> Result<Vec<(String, PathBuf)>> {
    // The paths that are found have no `.` in them, so the template must have none.
    let template = PathBuf::from_iter(Path::new(template.trim_start_matches("./")).components());
    let mut marked = template.to_string_lossy().into_owned();
    let in_braces = marked.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let keys = Vec::from_iter(in_braces.filter(|key| is_identifier(key)).map(String::from));
    for key in &keys {
        marked = marked.replace(&format!("{{{key}}}"), NUMBER);
    }
    ensure!(keys.len() <= MAX_NUMBERS, "it may have at most {MAX_NUMBERS} names in braces");
    let has_wildcards = marked.contains(['*', '?', '[']);
    ensure!(has_wildcards || !keys.is_empty(), "No such file or directory");
    let (pattern, mut files) = (glob::Pattern::new(&marked)?, Vec::new());
    let paths = glob::glob(&marked.replace(NUMBER, "[0-9]*").replace("]**", "]*"))?;
    for path in plugins_among(paths.collect::<Result<_, _>>()?) {
        let Some((rest, numbers)) = take_numbers(&path.to_string_lossy(), keys.len(), &pattern)
        else {
            continue;
        };
        let own = file_stem(rest.as_ref()).unwrap_or_default().replace(NUMBER, "");
        let own = own.trim_matches(['-', '_']);
        let stem = match name {
            Some(name) if !has_wildcards => name.into(),
            _ => prefixed(name, own),
        };
        ensure!(!stem.is_empty(), "its name is only a number, so give it one with NAME=");
        files.push((stem, numbers, path));
    }
    ensure!(!files.is_empty(), "no .c, .cpp or .{DLL_EXTENSION} file matches it");
    sort_by_key(&mut files, |(stem, numbers, _)| (stem.clone(), numbers.clone()));
    let labelled = files.into_iter().map(|(stem, numbers, path)| {
        (with_parameters(&stem, &Vec::from_iter(keys.iter().zip(numbers))), path)
    });
    Ok(labelled.collect())
}

/// Finds `count` numbers in `path` such that it matches the pattern once each is replaced by [`NUMBER`].
/// Returns that path and the numbers.
fn take_numbers(path: &str, count: usize, pattern: &glob::Pattern) -> Option<(String, Vec<u64>)> {
    let runs = path.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let mut runs = Vec::from_iter(runs.map(String::from_utf8_lossy));
    mark_numbers(&mut runs, 0, count, pattern)
}

/// Tries each choice of `count` numbers among the runs from `first` on, one at a time.
fn mark_numbers(
    runs: &mut [Cow<str>],
    first: usize,
    count: usize,
    pattern: &glob::Pattern,
) -> Option<(String, Vec<u64>)> {
    if count == 0 {
        let marked = runs.concat();
        return pattern.matches(&marked).then_some((marked, Vec::new()));
    }
    (first..runs.len()).find_map(|at| {
        let number = runs[at].parse().ok()?;
        let digits = std::mem::replace(&mut runs[at], NUMBER.into());
        let found = mark_numbers(runs, at + 1, count - 1, pattern);
        runs[at] = digits;
        found.map(|(marked, later)| (marked, [vec![number], later].concat()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_taken_from_a_path_that_has_many() {
        let tail = "_9".repeat(70);
        let pattern = glob::Pattern::new("v1/a\0_\0_3_\0_\0*").unwrap();
        let found = take_numbers(&format!("v1/a1_2_3_4_5{tail}.c"), 4, &pattern);
        assert_eq!(found, Some((format!("v1/a\0_\0_3_\0_\0{tail}.c"), vec![1, 2, 4, 5])));
        assert_eq!(take_numbers("v2/a1_2_3_4_5.c", 4, &pattern), None);
    }
}
