//! The frame of an offline page, which holds its own style and script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// `modules` are JavaScript files, each after those that it imports. A browser loads no module from a
/// file, so they become one, without their `import` lines. No two may declare the same name.
pub fn page(title: &str, style: &str, modules: &[&str], body: Markup) -> String {
    let lines = modules.iter().flat_map(|module| module.split_inclusive('\n'));
    let script = String::from_iter(lines.filter(|line| !line.starts_with("import ")));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(style)) }
            }
            body {
                (body)
                script type="module" { (PreEscaped(script)) }
            }
        }
    };
    page.into_string()
}
