//! The experiments inside the binary.

macro_rules! bundle {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../experiments/", $folder, $name, ".ron")))),*]
    };
}

const GENERATED: &[(&str, &str)] = bundle!["":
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
];

const WITH_DATA: &[(&str, &str)] = bundle!["with-data/":
    "grid",
    "real-texts",
    "real-proteins",
    "short-real-texts",
    "sets",
    "word-lists",
    "indexes",
    "index-queries",
    "pizza-chili",
    "authors-code",
    "approximate",
    "long-edits",
    "error-sweep",
    "barcodes",
    "rust-bio",
    "untuned-one",
    "untuned-words",
    "untuned-sets",
    "untuned-edits",
    "untuned-barcodes",
    "untuned-indexes",
];

/// Each one's name and text.
pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    GENERATED.iter().chain(WITH_DATA).copied()
}

pub fn get(name: &str) -> Option<&'static str> {
    all().find(|&(known, _)| known == name).map(|(_, text)| text)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|(name, _)| name)
}

pub fn needs_data(name: &str) -> bool {
    WITH_DATA.iter().any(|&(known, _)| known == name)
}
