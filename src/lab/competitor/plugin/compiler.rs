//! Building a plugin's library from its source.

use std::env::{self, consts::DLL_EXTENSION};
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::sources::{Source, compiler_variable};
use crate::lab::competitor::{Foreign, temporary_folder};

const HEADER: &str = include_str!("../../../../include/needlework.h");
/// A rival gets the best code that the compiler has for this CPU.
const DEFAULT_FLAGS: &str = "-O3 -march=native";
/// Functions and loops start at cache lines, so that an edit does not move the loops that it leaves alone.
/// These go before the user's flags, which can undo them.
pub const ALIGNMENT_FLAGS: [&str; 2] = ["-falign-functions=64", "-falign-loops=64"];
/// The variables of the environment that change how a source is compiled.
pub const COMPILER_VARIABLES: [&str; 4] = ["CC", "CXX", "CFLAGS", "LDLIBS"];
/// These make a library's calls and globals as cheap as an executable's, and refuse it if it uses
/// a function that is nowhere defined.
#[cfg(target_os = "linux")]
const LIBRARY_FLAGS: &str = "-shared -fPIC -fno-semantic-interposition -Wl,-Bsymbolic -Wl,-z,defs";
#[cfg(not(target_os = "linux"))]
const LIBRARY_FLAGS: &str = "-shared -fPIC";

/// A library that is ready to be loaded.
pub struct Built {
    pub library: PathBuf,
    /// For building its index.
    pub options: Option<String>,
    pub foreign: Foreign,
    /// The temporary folder that it is in, if it was compiled.
    pub folder: Option<TempDir>,
}

/// Compiles the source, unless it is a library.
pub fn build(source: &Source) -> Result<Built> {
    let settings = source.settings.iter().map(|(name, value)| format!("{name}={value}"));
    let options = Some(Vec::from_iter(settings.clone()).join(" ")).filter(|own| !own.is_empty());
    let mut foreign = Foreign { source: Some(source.clone()), ..Foreign::default() };
    foreign.files.push(source.path.clone());
    let (mut library, mut folder) = (source.path.clone(), None);
    if let Some(variable) = compiler_variable(&source.path) {
        let own = folder.insert(temporary_folder()?);
        library = own.path().join("plugin").with_extension(DLL_EXTENSION);
        fs::write(own.path().join("needlework.h"), HEADER)?;
        // As a system header it is not listed among the source's own files.
        let files: [OsString; 5] = [
            "-isystem".into(),
            own.path().into(),
            source.path.clone().into(),
            "-o".into(),
            library.clone().into(),
        ];
        compile(variable, settings.map(|own| format!("-D{own}")).collect(), &files, &mut foreign)?;
    }
    foreign.arguments = vec![
        "--library".into(),
        library.clone().into(),
        format!("--name={}", source.name()).into(),
    ];
    foreign.arguments.extend(options.iter().map(|own| format!("--options={own}").into()));
    Ok(Built { library, options, foreign, folder })
}

/// Records the command, the compiler and the files that it read in `foreign`.
fn compile(
    (variable, default): (&str, &str),
    macros: Vec<String>,
    files: &[OsString],
    foreign: &mut Foreign,
) -> Result<()> {
    let (compiler, libraries) = (words_of(variable, default)?, words_of("LDLIBS", "")?);
    let alignment = ALIGNMENT_FLAGS.map(String::from).into();
    let mut words =
        [compiler.clone(), alignment, words_of("CFLAGS", DEFAULT_FLAGS)?, macros].concat();
    words.extend(LIBRARY_FLAGS.split(' ').map(String::from));
    let run = |command: &mut Command| -> Result<Output> {
        let cannot_start = || format!("cannot start `{}`; {variable} names the compiler", words[0]);
        command.stdin(Stdio::null()).output().with_context(cannot_start)
    };
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).args(files).args(&libraries).args(["-lm", "-MMD", "-MF", "-"]);
    let compiled = run(&mut command)?;
    let messages = String::from_utf8_lossy(&compiled.stderr);
    ensure!(compiled.status.success(), "it does not compile: {}", first_error(&messages));
    let version = run(Command::new(&compiler[0]).args(&compiler[1..]).arg("--version"))?.stdout;

    foreign.files.extend(included_files(&String::from_utf8_lossy(&compiled.stdout)));
    foreign.files.extend(libraries.iter().map(PathBuf::from).filter(|path| path.is_file()));
    foreign.command = Some([words, libraries].concat().join(" "));
    foreign.compiler = String::from_utf8_lossy(&version).lines().next().map(String::from);
    Ok(())
}

/// The words of a variable of the environment, or of `default` if it is blank.
pub fn words_of(variable: &str, default: &str) -> Result<Vec<String>> {
    let value = env::var(variable).ok().filter(|value| !value.trim().is_empty());
    shlex::split(value.as_deref().unwrap_or(default))
        .with_context(|| format!("{variable} has a quote that is not closed"))
}

fn first_error(messages: &str) -> String {
    let is_error = |line: &&str| {
        ["error", "undefined", "multiple def", "cannot find"].iter().any(|word| line.contains(word))
    };
    let line = messages.lines().find(is_error).or(messages.lines().next());
    let line = line.unwrap_or("the compiler gives no reason");
    let lacks_a_library = line.contains("undefined reference");
    format!("{line}{}", if lacks_a_library { "; LDLIBS names libraries" } else { "" })
}

/// The files that the sources include, from the `make` rules that the compiler wrote.
fn included_files(rules: &str) -> Vec<PathBuf> {
    // An escaped space becomes a zero byte, which no name has, until the names are apart.
    let rules = rules.replace("\\ ", "\0");
    let unescaped = |name: &str| name.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    let paths = rules.split_ascii_whitespace().map(unescaped).map(PathBuf::from);
    paths.filter(|path| path.is_file()).collect()
}
