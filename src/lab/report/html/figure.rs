//! A figure on the page, with its menu of measures, its files and its command.

use maud::{Markup, PreEscaped, html};

use crate::lab::report::query::Data;
use crate::lab::report::view::{Chart, View};

/// Shows the first view. The others are in `template` elements, which a browser does not lay out.
pub fn figure(data: &Data, chart: &Chart) -> Markup {
    let name = &chart[0].name;
    html! {
        figure id=(name) {
            @if chart.len() > 1 {
                label.aside {
                    "Measure "
                    select name=(name) { @for view in chart { option { (view.request.measure()) } } }
                }
            }
            div.view { (at_each_width(data, &chart[0])) }
            @for other in &chart[1..] { template { (at_each_width(data, other)) } }
        }
    }
}

fn at_each_width(data: &Data, view: &View) -> Markup {
    html! {
        @if let Some(narrow) = view.narrow(data) {
            div.wide { (drawing(view)) }
            div.narrow { (drawing(&narrow)) }
        } @else {
            (drawing(view))
        }
        @if view.is_saved {
            p.aside {
                a href={ "plots/" (view.name) ".svg" } { "plots/" (view.name) ".svg" } " "
                a href={ "plots/" (view.name) ".png" } { ".png" }
            }
        }
    }
}

fn drawing(view: &View) -> Markup {
    let (width, height) = (view.scene.width.round(), view.scene.height.round());
    html! {
        // All the text in a scene's SVG is escaped.
        div.drawing tabindex="0" style={ "--width:" (width) ";--height:" (height) } {
            (PreEscaped(view.scene.svg(true)))
        }
        p.aside { "Run in this page's folder: " code.command { (view.command()) } " " button.copy { "Copy" } }
    }
}
