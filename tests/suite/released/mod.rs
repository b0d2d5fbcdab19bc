//! What has been released must keep working. The fixtures never change, and a test only with an upgrade
//! step in the changelog.

mod families;
mod public_api;
mod stored_models;
mod stored_run;
