//! The report as one offline page. The answer comes first, beside a figure, and the detail follows.

mod figure;
mod table;

use std::path::Path;
use std::slice::from_ref;

use maud::{Markup, PreEscaped, html};

use self::figure::figure;
use self::table::table;
use super::answer::Answer;
use super::charts::{Charts, Group};
use super::prose::Prose;
use super::query::Data;
use super::summary::provenance;
use super::tables::Section;
use super::units::slug;
use crate::lab::formats::page::page;
use crate::lab::results::{Run, kit};

const MODULES: [&str; 5] = [
    include_str!("elements.js"),
    include_str!("address.js"),
    include_str!("figures.js"),
    include_str!("tips.js"),
    include_str!("tables.js"),
];

/// How many sentences of each kind the first screen has room for.
const SENTENCES: usize = 2;

/// `dir` is the page's folder, whose files it links to.
pub fn report(
    run: &Run,
    data: &Data,
    prose: &Prose,
    sections: &[Section],
    charts: &Charts,
    dir: &Path,
) -> String {
    let (long, short): (Vec<&Section>, Vec<&Section>) =
        sections.iter().partition(|section| section.is_long);
    let (answer, left_over) = answer(&prose.answer, sections);
    let findings = [left_over, prose.findings.clone()].concat();
    let lists = [("Findings", &findings), ("Cautions", &prose.cautions)];
    let lists = Vec::from_iter(lists.iter().filter(|(_, items)| !items.is_empty()));
    let mut titles = Vec::from_iter(lists.iter().map(|(title, _)| *title));
    titles.extend(short.iter().map(|one| one.title).chain(["Plots"]));
    titles.extend(long.iter().map(|one| one.title).chain(["Files"]));
    let tables = |one: &Section| {
        section(one.title, html! { @for own in &one.tables { (table(run, data, own, dir)) } })
    };
    let body = html! {
        h1 { (run.manifest.title) }
        nav aria-label="Contents" { @for title in titles { (link_to(title)) } }
        main {
            div.opening {
                (answer)
                div { @for lead in &charts.leads { (figure(data, lead)) } }
            }
            @for (title, items) in lists { (section(title, html! { ul { @for item in *items { li { (item) } } } })) }
            @for one in short { (tables(one)) }
            (section("Plots", plots(data, charts)))
            @for one in long { (tables(one)) }
            (section("Files", files(run, dir)))
        }
        div #tip role="status" hidden {}
        div #ring hidden {}
    };
    page(&run.manifest.title, include_str!("page.css"), &MODULES, body)
}

fn link_to(title: &str) -> Markup {
    html! { a href={ "#" (slug(title)) } { (title) } }
}

fn section(title: &str, content: Markup) -> Markup {
    html! { section id=(slug(title)) { h2 { (title) } (content) } }
}

/// The answer, and the sentences that it has no room for.
fn answer(answer: &Answer, sections: &[Section]) -> (Markup, Vec<String>) {
    let mut left_over = Vec::new();
    let mut part = |question: &str, sentences: &[String], detail: &str| {
        let (sentences, more) = sentences.split_at(SENTENCES.min(sentences.len()));
        left_over.extend_from_slice(more);
        html! {
            @if !sentences.is_empty() {
                dt {
                    @if sections.iter().any(|one| one.title == detail) { a href={ "#" (slug(detail)) } { (question) } }
                    @else { (question) }
                }
                @for sentence in sentences { dd { (sentence) } }
                @if !more.is_empty() { dd.aside { (link_to("Findings")) " has " (more.len()) " more." } }
            }
        }
    };
    let markup = html! {
        dl #answer {
            (part("Who is fastest", &answer.fastest, "Ranking"))
            (part("Where it loses", &answer.losses, "Losses"))
            (part("What was wrong", &answer.faults, "Correctness"))
            (part("Can the times be trusted", from_ref(&answer.trust), "All results"))
        }
    };
    (markup, left_over)
}

fn plots(data: &Data, charts: &Charts) -> Markup {
    html! {
        p.aside {
            "Points are medians, and bands their 95% intervals. Only right answers are drawn. "
            "Point at a marker to read it, or at a name in a legend to pick out its curve. "
            "On a figure, the arrow keys go from marker to marker. "
            "To draw fewer algorithms, add " code { "--only A,B" } " to a figure's command."
        }
        @for one in &charts.groups { (group(data, one)) }
    }
}

fn group(data: &Data, group: &Group) -> Markup {
    html! {
        h3 { (group.label) }
        @if let Some(sketch) = group.sketch { div.sketch { (PreEscaped(sketch.scene().svg(false))) } }
        div.figures { @for chart in &group.main { (figure(data, chart)) } }
        @if let Some(first) = group.more.first() {
            details data-name={ "open." (first[0].name) } {
                summary { "Other sizes, preparation against search, and time against memory" }
                div.figures { @for chart in &group.more { (figure(data, chart)) } }
            }
        }
    }
}

fn files(run: &Run, dir: &Path) -> Markup {
    let of_the_kit = |name: &str| match dir.join(kit::APART).is_dir() {
        true => format!("{}/{name}", kit::APART),
        false => name.into(),
    };
    let files = [
        ("results.csv".into(), "every cell, with its samples"),
        ("run.json".into(), "what was run, by what, and where"),
        ("summary.md".into(), "this report in brief"),
        (of_the_kit(kit::EXPERIMENT), "the experiment"),
        (of_the_kit(kit::SCRIPT), "runs it again"),
    ];
    html! {
        ul {
            @for (path, about) in files.iter().filter(|(path, _)| dir.join(path).is_file()) {
                li { a href=(path) { (path) } ": " (about) }
            }
        }
        @for line in provenance(run) { p.aside { (line) } }
    }
}
