//! The laboratory. Data flows one way: file → family → competitor → results → report.
//!
//! Each module uses only those that come before it in this table.
//!
//! | Module | Its job |
//! |---|---|
//! | [`random`] | Random numbers that are the same everywhere |
//! | [`sorting`] | One sort for all that is not timed |
//! | [`names`] | Names with parameters, and globs and ranges over them |
//! | [`heap`] | Counting the bytes that Rust allocates |
//! | [`formats`] | Reading and writing the judge's formats, shape files and streams |
//! | [`results`] | The stored form of a run, and merging runs |
//! | [`searcher`] | Algorithms on words, with their types erased |
//! | [`task`] | The problems, each with its input, its right answer and its examples |
//! | [`family`] | Generating a task's inputs |
//! | [`competitor`] | Running an algorithm on an input |
//! | [`registry`] | Names to algorithms and families |
//! | [`measure`] | Checking, counting and timing a competitor, in a worker process |
//! | [`experiment`] | An experiment file to a plan, and a plan to rows. Start reading here |
//! | [`report`] | Stored results to plots, tables and a page |
//! | [`study`] | `check`, `analyse`, `hunt` and `trace` |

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
