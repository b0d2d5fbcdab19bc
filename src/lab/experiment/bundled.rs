//! The experiments inside the binary.

macro_rules! bundle {
    ($($name:literal $(in $folder:literal)?),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../experiments/", $($folder, "/",)? $name, ".ron")))),*]
    };
}

/// Each one's name and text.
pub const ALL: &[(&str, &str)] = bundle![
    "quick",
    "worst-case-snakes",
    "turn-encoding",
    "growth",
    "alphabets",
    "hash-collisions",
    "index-payoff",
    "index-growth",
    "catalogue",
    "auto-worst-cases",
    "auto-set-worst-cases",
    "random-snakes",
    "similar-snakes",
    "filtering",
    "approximate-worst-cases",
    "queue",
    "sweeps",
    "short-texts",
    "cold-cache",
    "grid" in "with-data",
    "real-texts" in "with-data",
    "real-proteins" in "with-data",
    "short-real-texts" in "with-data",
    "sets" in "with-data",
    "word-lists" in "with-data",
    "indexes" in "with-data",
    "index-queries" in "with-data",
    "pizza-chili" in "with-data",
    "authors-code" in "with-data",
    "approximate" in "with-data",
    "long-edits" in "with-data",
    "error-sweep" in "with-data",
    "barcodes" in "with-data",
    "rust-bio" in "with-data",
];

pub fn get(name: &str) -> Option<&'static str> {
    ALL.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|&(name, _)| name)
}
