//! Making the kit that repeats a run: its experiment, its plugins' sources and a script.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use super::Plan;
use crate::lab::competitor::Entry;
use crate::lab::competitor::plugin::compiler::{self, COMPILER_VARIABLES};
use crate::lab::family::files_of;
use crate::lab::formats::quoted;
use crate::lab::names::with_parameters;
use crate::lab::results::kit::{EXPERIMENT, Kit, SCRIPT, SCRIPT_START, SOURCES};

/// `experiment` is the text of its file.
pub fn kit(plan: &Plan, experiment: String) -> Result<Kit> {
    let sources = Sources::of(&plan.entries)?;
    let script = script(plan, &sources)?;
    let mut files = vec![(SCRIPT.into(), script.into()), (EXPERIMENT.into(), experiment.into())];
    for (full, as_named) in &sources.files {
        let contents = fs::read(as_named).with_context(|| as_named.display().to_string())?;
        files.push((sources.place_of(full), contents));
    }
    Ok(Kit(files))
}

/// The plugins' files. They are kept as they lie below `root`, so that their `#include` lines still work.
struct Sources {
    /// Each full path, with the path that the compiler opened.
    files: BTreeMap<PathBuf, PathBuf>,
    root: PathBuf,
}

impl Sources {
    fn of(entries: &[Entry]) -> Result<Self> {
        let mut sources = Self { files: BTreeMap::new(), root: PathBuf::new() };
        for plugin in entries.iter().filter(|entry| entry.is_plugin()).filter_map(Entry::foreign) {
            for path in plugin.source.iter().map(|own| &own.path).chain(&plugin.files) {
                sources.files.insert(full_path(path)?, path.clone());
            }
        }
        let in_flags =
            Vec::from_iter(words_of("CFLAGS").iter().filter_map(|word| sources.named_by(word)));
        let searched = in_flags.iter().filter(|path| path.is_dir()).map(PathBuf::as_path);
        let folders =
            Vec::from_iter(sources.files.keys().filter_map(|file| file.parent()).chain(searched));
        let mut candidates = folders.first().into_iter().flat_map(|folder| folder.ancestors());
        let root = candidates.find(|root| folders.iter().all(|folder| folder.starts_with(root)));
        sources.root = root.map(PathBuf::from).unwrap_or_default();
        Ok(sources)
    }

    /// The kept file, or the folder with kept files, that a word of `CFLAGS` or `LDLIBS` names.
    fn named_by(&self, word: &str) -> Option<PathBuf> {
        let path = full_path(Path::new(word.strip_prefix("-I").unwrap_or(word))).ok()?;
        self.files.keys().any(|file| file.starts_with(&path)).then_some(path)
    }

    /// Where a full path is kept, from the run's folder.
    fn place_of(&self, full: &Path) -> PathBuf {
        let below_root = full.components().skip(self.root.components().count());
        let names = below_root.filter(|part| matches!(part, Component::Normal(_)));
        Path::new(SOURCES).join(PathBuf::from_iter(names))
    }
}

/// An absolute path with no `..`. Links are not followed, as a header is included by the link's name.
fn full_path(path: &Path) -> Result<PathBuf> {
    let mut full = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => _ = full.pop(),
            part => full.push(part),
        }
    }
    Ok(full)
}

fn words_of(variable: &str) -> Vec<String> {
    compiler::words_of(variable, "").unwrap_or_default()
}

fn quoted_path(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

fn script(plan: &Plan, sources: &Sources) -> Result<String> {
    let program = env::current_exe()?;
    let mut lines = vec![
        format!("{SCRIPT_START} It repeats the run in this folder, into the subfolder `repeat`."),
        "# It takes the options of `run`, such as --data and --out. NEEDLEWORK names the executable.".into(),
        r#"here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd)"#.into(),
        format!("program={}", quoted_path(&program)),
        r#"[ -x "$program" ] || program=${program##*/}"#.into(),
    ];
    let mut arguments = vec![format!(r#""$here"/{EXPERIMENT} --out "$here"/repeat"#)];
    if let Some(case) = plan.cases.iter().find(|case| !files_of(case).is_empty()) {
        lines.push(format!("data={}", quoted_path(&case.data)));
        lines.push(r#"[ -d "$data" ] || data=$here"#.into());
        arguments.push(r#"--data "$data""#.into());
    }
    if !sources.files.is_empty() {
        lines.extend(COMPILER_VARIABLES.map(|name| setting(name, sources)));
    }
    let mut given = BTreeSet::new();
    for entry in plan.registry.entries().iter().filter(|entry| entry.is_from_command_line()) {
        if let Some(source) = entry.foreign().and_then(|own| own.source.as_ref()) {
            let is_plain = source.path.file_stem() == Some(entry.name.as_ref());
            let name = if is_plain { String::new() } else { quoted(&source.label) + "=" };
            let place = sources.place_of(&full_path(&source.path)?);
            let place = quoted(&with_parameters(&place.to_string_lossy(), &source.settings));
            arguments.push(format!(r#"--plugin={name}"$here"/{place}"#));
        } else if !entry.is_plugin() {
            let words = entry.worker_arguments().iter().filter(|&word| given.insert(word));
            arguments.extend(words.map(|word| quoted(&word.to_string_lossy())));
        }
    }
    let arguments = arguments.join(" \\\n    ");
    lines.push(format!(r#"exec "${{NEEDLEWORK:-$program}}" run {arguments} "$@""#));
    Ok(lines.join("\n") + "\n")
}

/// A line that gives a variable its present value. Paths among the flags lead to the kept files.
fn setting(name: &str, sources: &Sources) -> String {
    let Ok(value) = env::var(name) else { return format!("unset {name}") };
    if !["CFLAGS", "LDLIBS"].contains(&name) {
        return format!("export {name}={}", quoted(&value));
    }
    // The shell takes off one layer of quotes, and the splitting of the variable into words another.
    let flag = |word: &String| match sources.named_by(word) {
        Some(path) => {
            let option = if word.starts_with("-I") { "-I" } else { "" };
            format!(r#"{option}\""$here"\"/{}"#, quoted(&quoted_path(&sources.place_of(&path))))
        }
        None => match word.strip_prefix("-L").and_then(|dir| full_path(dir.as_ref()).ok()) {
            Some(dir) => quoted(&format!("-L{}", quoted_path(&dir))),
            None => quoted(&quoted(word)),
        },
    };
    format!("export {name}={}", Vec::from_iter(words_of(name).iter().map(flag)).join("\\ "))
}
