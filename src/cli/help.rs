//! The first page of help, whose commands are grouped by their use. clap has only one list.

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Compare algorithms", &["run", "experiments", "list", "generate"]),
    ("Show results", &["report", "plot", "table", "compare", "diff"]),
    ("Study one algorithm", &["check", "hunt", "analyse", "trace", "inspect"]),
    ("Search and solve", &["find", "snake", "shapes", "queue"]),
    ("Set up", &["completions"]),
];

pub fn with_groups(command: Command) -> Command {
    let mut groups = String::new();
    for (heading, names) in GROUPS {
        groups += &format!("{heading}:\n");
        for own in names.iter().filter_map(|name| command.find_subcommand(name)) {
            groups += &format!("  {:13}{}\n", own.get_name(), own.get_about().unwrap_or_default());
        }
        groups += "\n";
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}Options:\n{{options}}{{after-help}}"
    ))
}
