//! Records how the crate was compiled, for `run.json`, and has the linker align every function.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// What the executable is made of.
const SOURCES: [&str; 3] = ["src", "build.rs", "Cargo.toml"];

/// Starts each function of Rust, and of the peers in C, at a cache line. A tight loop's speed depends on
/// its place within a line, which would otherwise change with all the code that is linked before it.
const ALIGNMENT: &str = "SECTIONS {
    .text.aligned : SUBALIGN(64) { *(.text._ZN* .text._R* .text.libsais* .text.sz_*) }
} INSERT BEFORE .text;";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_LAB").is_none() {
        return;
    }
    let compiler = output(Command::new(variable("RUSTC")).arg("--version"));
    let level = variable("OPT_LEVEL");
    // The tests' profile is optimised too, but its searches check for overflow.
    let is_optimised = variable("PROFILE") == "release" && (level == "2" || level == "3");
    let flags = [vec![format!("-Copt-level={level}")], rust_flags()].concat().join(" ");
    println!("cargo::rustc-env=NEEDLEWORK_COMPILER={}", compiler.unwrap_or("unknown".into()));
    println!("cargo::rustc-env=NEEDLEWORK_OPTIMISED={is_optimised}");
    println!("cargo::rustc-env=NEEDLEWORK_FLAGS={flags}");
    println!("cargo::rustc-env=NEEDLEWORK_COMMIT={}", commit().unwrap_or("unknown".into()));
    if variable("CARGO_CFG_TARGET_OS") == "linux" {
        align_functions(&PathBuf::from(variable("OUT_DIR")));
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn rust_flags() -> Vec<String> {
    variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f').map(String::from).collect()
}

/// `None` if the command fails.
fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// The commit of a packaged crate or of a checkout, with `-modified` if the sources differ from it.
fn commit() -> Option<String> {
    if let Ok(packaged) = fs::read_to_string(".cargo_vcs_info.json") {
        let hash = packaged.split_once("\"sha1\"")?.1.split('"').nth(1)?;
        return Some(mark(hash, packaged.contains("\"dirty\": true")));
    }
    // Naming the folder keeps git from finding another project's repository above this one.
    let git = |words: &[&str]| {
        output(Command::new("git").args(["--git-dir=.git", "--no-optional-locks"]).args(words))
    };
    let history = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
    for path in SOURCES.into_iter().chain([&*history]).filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
    }
    let changes = git(&[&["status", "--porcelain"], &SOURCES[..]].concat())?;
    Some(mark(&git(&["rev-parse", "HEAD"])?, !changes.is_empty()))
}

fn mark(hash: &str, is_modified: bool) -> String {
    if is_modified { format!("{hash}-modified") } else { hash.into() }
}

/// Stable Rust has no attribute for this, and `cargo install --git` ignores a package's compiler flags. So
/// it is a linker script. LLD takes one in place of a library, and Cargo passes libraries on to the crates
/// that use this one. GNU ld takes it only as an argument, which reaches this package alone. Other linkers
/// refuse both, and their runs get a caution.
fn align_functions(dir: &Path) {
    let (script, trial) = (dir.join("libneedlework_alignment.so"), dir.join("trial.rs"));
    fs::write(&script, ALIGNMENT).expect("Cargo's folder is writable");
    fs::write(&trial, "fn main() {}").expect("Cargo's folder is writable");
    let links_with = |words: &[&str]| {
        let mut rustc = Command::new(variable("RUSTC"));
        rustc.arg(&trial).arg("--out-dir").arg(dir).args(["--target", &variable("TARGET")]);
        rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
        output(rustc.args(rust_flags()).args(words)).is_some()
    };
    let (dir, script) = (dir.display(), script.display());
    if links_with(&[&format!("-Lnative={dir}"), "-lneedlework_alignment"]) {
        println!("cargo::rustc-link-search=native={dir}");
        println!("cargo::rustc-link-lib=needlework_alignment");
    } else if links_with(&[&format!("-Clink-arg=-T{script}")]) {
        println!("cargo::rustc-link-arg=-T{script}");
    }
}
