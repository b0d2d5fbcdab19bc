//! The laboratory. Data flows one way: file → family → competitor → results → report.
//!
//! Each module uses only those above it in the table of `docs/architecture.md`. Start reading at [`experiment`].

pub mod competitor;
pub mod experiment;
pub mod family;
pub mod formats;
pub mod heap;
pub mod measure;
pub mod names;
pub mod random;
pub mod registry;
pub mod report;
pub mod results;
pub mod searcher;
pub mod sorting;
pub mod study;
pub mod task;
