//! Records how the crate was compiled, for `run.json`.

use std::env;
use std::process::Command;

fn main() {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let version = Command::new(rustc)
        .arg("--version")
        .output()
        .ok()
        .and_then(|out| String::from_utf8(out.stdout).ok());
    println!(
        "cargo::rustc-env=NEEDLEWORK_COMPILER={}",
        version.as_deref().unwrap_or("unknown").trim()
    );
    // The tests' profile is optimised too, but its searches check for overflow.
    let is_optimised = env::var("PROFILE").is_ok_and(|profile| profile == "release")
        && env::var("OPT_LEVEL").is_ok_and(|level| level == "2" || level == "3");
    println!("cargo::rustc-env=NEEDLEWORK_OPTIMISED={is_optimised}");
    println!("cargo::rerun-if-changed=build.rs");
}
