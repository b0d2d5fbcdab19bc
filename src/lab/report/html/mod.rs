//! The report as one offline page.

use std::collections::HashMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::cautions::cautions;
use super::charts::{Chart, Charts, Group, View};
use super::findings::findings;
use super::plot::Style;
use super::query::Data;
use super::summary::provenance;
use super::table::{Cell, Table};
use super::tables::Section;
use super::units::slug;
use crate::lab::formats::quoted;
use crate::lab::results::Run;

/// The most lines of a table that the page shows, as more would make it slow. Its files have them all.
const MAX_LINES: usize = 1500;

pub fn page(run: &Run, data: &Data, sections: &[Section], charts: &Charts) -> String {
    let (long, short): (Vec<&Section>, Vec<&Section>) =
        sections.iter().partition(|section| section.is_long);
    let link = |title: &str| html! { a href={ "#" (slug(title)) } { (title) } };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (run.manifest.title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (run.manifest.title) }
                @for lead in &charts.leads { div.lead { (figure(lead)) } }
                @for line in provenance(run) { p.aside { (line) } }
                h2 #findings { "Findings" }
                ul { @for finding in findings(run) { li { (finding) } } }
                @for caution in cautions(run) { p.caution { (caution) } }
                nav {
                    @for one in &short { (link(one.title)) }
                    (link("Plots"))
                    @for one in &long { (link(one.title)) }
                    (filter(run))
                }
                @for one in short { (section(data, one)) }
                h2 #plots { "Plots" }
                p.aside {
                    "Points are medians, and bands their 95% intervals. Only right answers are drawn, "
                    "and the legend says why points are missing. "
                    "Point at a marker to read it, and click a name in a legend to hide it."
                }
                @for one in &charts.groups { (group(one)) }
                @for one in long { (section(data, one)) }
                div #tip role="status" hidden {}
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string()
}

fn filter(run: &Run) -> Markup {
    html! {
        details #filter {
            summary { "Filter by algorithm" }
            button #all { "All" }
            button #none { "None" }
            @for info in &run.manifest.algorithms {
                @let option = quoted(&format!("--without={}", info.name));
                label { input type="checkbox" checked autocomplete="off" value=(info.name) data-word=(option); (info.name) }
            }
        }
    }
}

fn section(data: &Data, section: &Section) -> Markup {
    html! {
        h2 id=(slug(section.title)) { (section.title) }
        @for one in &section.tables { (table(data, one)) }
    }
}

fn table(data: &Data, table: &Table) -> Markup {
    let numeric = table.numeric_columns();
    let styles: HashMap<&str, usize> =
        data.records.iter().map(|record| (&*record.row.algorithm, record.style)).collect();
    let tint = |cell: &Cell| {
        let style = styles.get(cell.tint.as_deref()?)?;
        Some(format!("background:{}38", Style::nth(*style).hex()))
    };
    html! {
        h3 { (table.title) }
        p.aside { (table.caption) " Also in " code { "tables/" (table.name) ".md" } " and " code { ".tex" } "." }
        @if table.lines.len() > MAX_LINES {
            p.aside { "The first " (MAX_LINES) " of its " (table.lines.len()) " lines are shown here." }
        }
        div.scroll {
            table {
                thead { tr { @for (column, &numeric) in table.columns.iter().zip(&numeric) { th.number[numeric] { button { (column) } } } } }
                tbody {
                    @for line in table.lines.iter().take(MAX_LINES) {
                        tr data-series=[&line.algorithm] {
                            @for (cell, &numeric) in line.cells.iter().zip(&numeric) {
                                td class=[numeric.then_some("number")] data-sort=[cell.number] style=[tint(cell)] {
                                    @if cell.bold { b { (cell.text) } } @else { (cell.text) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn group(group: &Group) -> Markup {
    html! {
        h3 { (group.label) }
        @if let Some(sketch) = group.sketch { div.sketch { (PreEscaped(sketch.scene().svg(false))) } }
        div.figures { @for chart in &group.main { (figure(chart)) } }
        @if !group.more.is_empty() {
            details {
                summary { "Other sizes, preparation against search, and time against memory" }
                div.figures { @for chart in &group.more { (figure(chart)) } }
            }
        }
    }
}

/// Shows the first view. The others are in `template` elements, which a browser does not lay out.
fn figure(chart: &Chart) -> Markup {
    let view = |view: &View| {
        let [least, most] = [0.95, 2.0].map(|scale| (scale * view.scene.width).round());
        html! {
            // All the text in a scene's SVG is escaped.
            div.drawing style={ "min-width:" (least) "px;max-width:" (most) "px" } {
                (PreEscaped(view.scene.svg(true)))
            }
            code.command { (view.command()) }
        }
    };
    html! {
        figure {
            div.view { (view(&chart[0])) }
            @for other in &chart[1..] { template { (view(other)) } }
            figcaption.aside {
                @if chart.len() > 1 {
                    label {
                        "Measure "
                        select autocomplete="off" { @for view in chart { option { (view.request.measure()) } } }
                    }
                }
                button.copy title="Run it in the folder of this page" { "Copy the command" }
                @if let Some(file) = &chart[0].file { code { "plots/" (file) ".svg" } }
            }
        }
    }
}
