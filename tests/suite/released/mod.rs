//! What has been released must keep working, so these tests and their fixtures never change.

mod families;
mod public_api;
mod stored_models;
mod stored_run;
