//! Learning what a plugin is, which only a worker may load.

use anyhow::{Result, anyhow, ensure};

use super::service::{self, Request};
use crate::lab::competitor::plugin::Description;
use crate::lab::competitor::plugin::compiler::Built;
use crate::lab::competitor::{Entry, Foreign};
use crate::lab::measure::worker::Worker;

/// Has a worker load the library, and makes its entry of what that finds.
pub fn entry_of_plugin(name: &str, built: Built) -> Result<Entry> {
    let is_library_with_settings = built.folder.is_none() && built.options.is_some();
    let request = Request::Describe(built.library.into(), built.options);
    let unknown = Description::unknown().entry(name, Foreign::default(), None);
    let reply = Worker::new(service::NAME, &unknown, None).ask(&request, &mut None)?;
    let description: Description =
        reply.map_err(|outcome| anyhow!("while being loaded, it {outcome}"))?;
    let entry = description.entry(name, built.foreign, built.folder);
    ensure!(
        entry.is_index() || !is_library_with_settings,
        "a library takes settings only if it is an index; give its source, to have them as macros"
    );
    Ok(entry)
}
