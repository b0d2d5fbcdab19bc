//! From `--plugin [NAME=]PATH` to entries: a library, a source file, or a folder of them.

use std::env::{self, consts::DLL_EXTENSION};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{entry, of_library};
use crate::lab::competitor::{Entry, Foreign};
use crate::lab::sorting::sort_by;

/// A rival gets the best code that the compiler has for this CPU.
const DEFAULT_FLAGS: &str = "-O3 -march=native";
/// Functions and loops start at cache lines, so that an edit does not move the loops that it leaves alone.
/// These go before the user's flags, which can undo them.
pub const ALIGNMENT_FLAGS: [&str; 2] = ["-falign-functions=64", "-falign-loops=64"];
/// The variables of the environment that change how a source is compiled.
pub const COMPILER_VARIABLES: [&str; 3] = ["CC", "CXX", "CFLAGS"];
/// These make a library's calls and globals as cheap as an executable's, and refuse it if it uses
/// a function that is nowhere defined.
#[cfg(target_os = "linux")]
const LIBRARY_FLAGS: &str = "-shared -fPIC -fno-semantic-interposition -Wl,-Bsymbolic -Wl,-z,defs";
#[cfg(not(target_os = "linux"))]
const LIBRARY_FLAGS: &str = "-shared -fPIC";

/// One library or source file.
pub struct Source {
    pub name: String,
    pub path: PathBuf,
    /// It is a library that the user named by itself, so without it there is no run.
    pub is_required: bool,
}

/// The files that one argument stands for. In a folder, each file's name gets NAME as a prefix.
pub fn list(argument: &Path) -> Result<Vec<Source>> {
    let named = argument.to_str().and_then(|text| text.split_once('='));
    let (name, path) = match named.filter(|_| !argument.exists()) {
        Some((name, path)) => (Some(name.trim()), Path::new(path)),
        None => (None, argument),
    };
    let (is_folder, path) = (path.metadata()?.is_dir(), std::path::absolute(path)?);
    let source = |path: PathBuf| {
        let stem = path.file_stem().and_then(OsStr::to_str).context("it has no name")?;
        let name = match name {
            Some(prefix) if is_folder => format!("{prefix}-{stem}"),
            _ => name.unwrap_or(stem).into(),
        };
        crate::lab::competitor::check_name(&name)?;
        ensure!(path.is_file(), "it is not a file");
        Ok(Source { name, is_required: !is_folder && compiler_variable(&path).is_none(), path })
    };
    if !is_folder {
        return Ok(vec![source(path)?]);
    }
    let mut paths =
        fs::read_dir(&path)?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        let is_library = path.extension() == Some(DLL_EXTENSION.as_ref());
        let is_built_here = SOURCES.iter().any(|(own, _)| path.with_extension(own).is_file());
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
        !is_hidden && (compiler_variable(path).is_some() || is_library && !is_built_here)
    });
    ensure!(!paths.is_empty(), "the folder has no .c, .cpp or .{DLL_EXTENSION} file");
    sort_by(&mut paths, Ord::cmp);
    paths.into_iter().map(source).collect()
}

/// Each extension, with the variable that names its compiler, and that compiler's default.
const SOURCES: [(&str, (&str, &str)); 4] =
    [("c", ("CC", "cc")), ("cpp", ("CXX", "c++")), ("cc", ("CXX", "c++")), ("cxx", ("CXX", "c++"))];

fn compiler_variable(path: &Path) -> Option<(&'static str, &'static str)> {
    let known = SOURCES.iter().find(|(extension, _)| path.extension() == Some(extension.as_ref()));
    known.map(|&(_, variable)| variable)
}

fn words_of(variable: &str, default: &str) -> Result<Vec<String>> {
    let value = env::var(variable).ok().filter(|value| !value.trim().is_empty());
    shlex::split(value.as_deref().unwrap_or(default))
        .with_context(|| format!("{variable} has a quote that is not closed"))
}

impl Source {
    /// The entry of a file that cannot be compiled or loaded. Its rows say why.
    pub fn unusable(&self, cause: String) -> Entry {
        let source = compiler_variable(&self.path).map(|_| self.path.clone());
        let foreign = Foreign { source, unusable: Some(cause), ..Foreign::default() };
        entry(&self.name, &self.path, foreign, None)
    }

    /// Compiles it, unless it is a library.
    pub fn build(&self) -> Result<Entry> {
        let Some((variable, default)) = compiler_variable(&self.path) else {
            return Ok(of_library(&self.name, &self.path));
        };
        let compiler = words_of(variable, default)?;
        let alignment = ALIGNMENT_FLAGS.map(String::from).into();
        let mut words = [compiler.clone(), alignment, words_of("CFLAGS", DEFAULT_FLAGS)?].concat();
        words.extend(LIBRARY_FLAGS.split(' ').map(String::from));
        let folder = tempfile::Builder::new().prefix("needlework-").tempdir()?;
        let library = folder.path().join("plugin").with_extension(DLL_EXTENSION);
        let includes = folder.path().join("includes");
        let run = |words: &[String], more: &[&OsStr]| -> Result<Output> {
            let mut command = Command::new(&words[0]);
            let output = command.args(&words[1..]).args(more).stdin(Stdio::null()).output();
            output.with_context(|| {
                format!("cannot start `{}`; {variable} names the compiler", words[0])
            })
        };
        let flag = OsStr::new;
        let output = [self.path.as_ref(), flag("-o"), library.as_ref(), flag("-lm")];
        let files = [&output[..], &[flag("-MMD"), flag("-MF"), includes.as_ref()]].concat();
        let compiled = run(&words, &files)?;
        let messages = String::from_utf8_lossy(&compiled.stderr);
        ensure!(compiled.status.success(), "it does not compile: {}", first_error(&messages));
        let version = run(&compiler, &["--version".as_ref()])?.stdout;
        let foreign = Foreign {
            source: Some(self.path.clone()),
            files: [vec![self.path.clone()], included_files(&includes)].concat(),
            command: Some(words.join(" ")),
            compiler: String::from_utf8_lossy(&version).lines().next().map(String::from),
            ..Foreign::default()
        };
        Ok(entry(&self.name, &library, foreign, Some(Arc::new(folder))))
    }
}

fn first_error(messages: &str) -> &str {
    let is_error =
        |line: &&str| ["error", "undefined", "multiple def"].iter().any(|word| line.contains(word));
    let line = messages.lines().find(is_error).or(messages.lines().next());
    line.unwrap_or("the compiler gives no reason")
}

/// The files that a source includes, from the `make` rule that the compiler wrote.
fn included_files(rule: &Path) -> Vec<PathBuf> {
    // An escaped space becomes a zero byte, which no name has, until the names are apart.
    let rule = fs::read_to_string(rule).unwrap_or_default().replace("\\ ", "\0");
    let unescaped = |name: &str| name.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    let paths = rule.split_ascii_whitespace().map(unescaped).map(PathBuf::from);
    paths.filter(|path| path.is_file()).collect()
}
