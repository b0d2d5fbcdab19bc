//! Several algorithms' exact costs in one picture.

use super::{Analysis, Question};
use crate::lab::report::plot::{Axis, Content, Curve, Figure, Key, Mark, Panel, Style};

/// 14 cm, in points.
const WIDTH: f64 = 397.0;

/// The distributions if there are any, and else each algorithm's worst cost against its expected one.
pub fn draw(analyses: &[Analysis], question: &Question, title: String) -> Figure {
    let unit = question.count.unit();
    let mark = |x: f64, y: f64| Some(Mark { x, y, ..Mark::default() });
    let mut curves = Vec::new();
    for (index, analysis) in analyses.iter().enumerate() {
        let mut style = Style::nth(index);
        let mut marks = vec![mark(analysis.expected, analysis.worst.value())];
        if let Some(distribution) = &analysis.distribution {
            // The long thin tails would leave no room for the rest.
            let peak = distribution.iter().map(|(_, share)| share).fold(0.0, f64::max);
            let shown = distribution.iter().filter(|&(_, share)| share > peak / 1000.0);
            marks = shown.map(|(cost, share)| mark(cost as f64, share)).collect();
            style.marker = style.marker.filter(|_| marks.len() < 12);
        }
        curves.push(Curve { name: analysis.algorithm.clone(), style, marks });
    }
    let axis = |label: String, pick: fn(&Mark) -> f64| {
        let values =
            Vec::from_iter(curves.iter().flat_map(|curve| curve.marks.iter().flatten()).map(pick));
        Axis::around(&label, &values, false, [Some(0.0), None], &|value| {
            format!("{}", value as f32)
        })
    };
    let [x, y] = match question.n {
        Some(n) => [format!("{unit} on a text of {n} symbols"), "probability".into()],
        None => [format!("expected {unit} per symbol"), format!("worst {unit} per symbol")],
    };
    let key =
        |curve: &Curve| Key { name: curve.name.clone(), remark: String::new(), style: curve.style };
    Figure {
        title,
        subtitle: String::new(),
        x: axis(x, |mark| mark.x),
        ys: vec![axis(y, |mark| mark.y)],
        legend: curves.iter().map(key).collect(),
        panels: vec![Panel { title: None, content: Content::Curves(curves) }],
        footnotes: Vec::new(),
        width: WIDTH,
        height: None,
    }
}
