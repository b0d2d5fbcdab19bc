//! The integration tests, as one executable, so that the algorithms are compiled once.

mod algorithms;
mod analysis;
mod approximate;
mod commands;
mod counts;
mod defaults;
mod experiments;
mod figures;
mod find_files;
mod finders;
mod judge_input;
mod oracle;
mod plugins;
mod programs;
mod queue;
mod released;
mod resaved_results;
mod shape_faults;
mod shape_files;
mod shape_questions;
mod snakes;
mod stored_runs;
mod structures;
mod study;
mod support;
mod workloads;
