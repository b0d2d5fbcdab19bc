//! Scaled and tolerant search, classes and repeats, against geometry with no turn encoding.

use std::collections::BTreeSet;

use needlework::algorithms::{Auto, AutoSet, SuffixArrayIndex};
use needlework::snake::*;
use proptest::prelude::*;

use crate::oracle::{Edges, edges, outline, snake, transformed};
use crate::support::seeded;

fn shape(points: &[Point]) -> Shape {
    Shape::from_points(points.iter().copied()).unwrap()
}

fn as_mirror(mirror: bool) -> Mirror {
    if mirror { Mirror::Included } else { Mirror::Excluded }
}

/// The corners of each run of `len` segments, by its first segment.
fn runs(shape: &Shape, len: usize) -> Vec<Vec<Point>> {
    let (mut points, n) = (Vec::from_iter(shape.points()), shape.segments());
    if shape.is_closed() && len <= n {
        points.extend_from_within(1..len);
    }
    points.windows(len + 1).map(<[Point]>::to_vec).collect()
}

/// The points turned in four ways, in both directions, and perhaps mirrored.
fn images(points: &[Point], mirror: bool) -> Vec<Vec<Point>> {
    let backwards = Vec::from_iter(points.iter().rev().copied());
    let ways = (0..16).map(|way| (way & 1 == 1, mirror && way & 2 == 2, way / 4));
    ways.map(|(back, mirrored, turns)| {
        transformed(if back { &backwards } else { points }, mirrored, turns, (0, 0))
    })
    .collect()
}

/// Each step's direction and length.
fn steps(points: &[Point]) -> Vec<(Point, i64)> {
    let step = |(x, y): Point| ((x.signum(), y.signum()), (x + y).abs());
    points.windows(2).map(|pair| step((pair[1].0 - pair[0].0, pair[1].1 - pair[0].1))).collect()
}

/// The first segments of the runs that go the pattern's way, with lengths that `agree`. That gets
/// the run's and the pattern's, and for each whether it is an end.
fn by_geometry(
    on: &Shape,
    pattern: &Shape,
    mirror: bool,
    agree: impl Fn(&[(i64, i64, bool)]) -> bool,
) -> Vec<usize> {
    let (len, is_closed) = (pattern.segments(), pattern.is_closed());
    let images = images(&Vec::from_iter(pattern.points()), mirror);
    let fits = |run: &[Point], image: &[Point]| {
        let pairs = Vec::from_iter(steps(run).into_iter().zip(steps(image)));
        let lengths = pairs
            .iter()
            .enumerate()
            .map(|(i, (a, b))| (a.1, b.1, !is_closed && (i == 0 || i == len - 1)));
        pairs.iter().all(|(a, b)| a.0 == b.0) && agree(&Vec::from_iter(lengths))
    };
    let runs = runs(on, len)
        .into_iter()
        .enumerate()
        .filter(|_| !is_closed || on.is_closed() && on.segments() == len);
    runs.filter(|(_, run)| images.iter().any(|image| fits(run, image)))
        .map(|(start, _)| start)
        .collect()
}

fn same_runs(found: &[Occurrence], expected: &[usize], pattern: &Shape) -> bool {
    match pattern.is_closed() {
        true => found.len() == expected.len().min(1),
        false => found.iter().map(|at| at.segment).eq(expected.iter().copied()),
    }
}

fn figure() -> impl Strategy<Value = Vec<Point>> {
    prop_oneof![snake(2..25), outline()]
}

/// A shape, and a pattern that is often a run of it or all of it. Each is enlarged by its own factor.
fn shape_and_pattern() -> impl Strategy<Value = (Shape, Shape)> {
    (
        figure(),
        prop_oneof![snake(2..6), outline()],
        any::<(usize, usize, bool)>(),
        0usize..8,
        [1i64..4, 1i64..4],
    )
        .prop_map(|(points, other, (start, len, mirrored), choice, factors)| {
            let whole = shape(&points);
            let runs = runs(&whole, 2 + len % (whole.segments() - 1));
            let pattern = match choice {
                0 | 1 => other,
                2 => transformed(&points, mirrored, start % 4, (1, 1)),
                _ => transformed(&runs[start % runs.len()], mirrored, choice, (5, -3)),
            };
            let enlarged = |points: &[Point], by: i64| {
                shape(&Vec::from_iter(points.iter().map(|&(x, y)| (x * by, y * by))))
            };
            (enlarged(&points, factors[0]), enlarged(&pattern, factors[1]))
        })
}

/// The set of unit edges, moved to the origin.
fn normal(points: &[Point]) -> Edges {
    let least = |axis: fn(&Point) -> i64| points.iter().map(axis).min().unwrap();
    edges(&transformed(points, false, 0, (-least(|at| at.0), -least(|at| at.1))))
}

fn are_congruent(a: &[Point], b: &[Point], mirror: bool, scale: Scale) -> bool {
    // Each is enlarged by the other's perimeter, which makes similar shapes congruent.
    let enlarged = |own: &[Point], other: &[Point]| {
        let by = if scale == Scale::Any { edges(other).len() as i64 } else { 1 };
        Vec::from_iter(own.iter().map(|&(x, y)| (x * by, y * by)))
    };
    let target = normal(&enlarged(b, a));
    images(&enlarged(a, b), mirror).iter().any(|image| normal(image) == target)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn scaled_copies_are_those_of_geometry((on, pattern) in shape_and_pattern(), mirror: bool) {
        let patterns = [pattern.clone()];
        let finder = ScaledFinder::new(Auto::default(), &patterns, as_mirror(mirror));
        prop_assert_eq!(finder.is_err(), pattern.segments() < 3);
        let Ok(finder) = finder else { return Ok(()) };
        let expected = by_geometry(&on, &pattern, mirror, |lengths| {
            let (own, other, _) = lengths[1];
            lengths.iter().all(|&(a, b, is_end)| a * other == b * own || is_end && a * other > b * own)
        });
        let found = finder.find_all(&on).unwrap();
        prop_assert!(same_runs(&found, &expected, &pattern), "{found:?} {expected:?}");
        for &at in &found {
            let (above, below) = finder.scale(at, &on);
            let inner = |points: &[Point]| -> i64 {
                let skipped = usize::from(!pattern.is_closed());
                steps(points)[skipped..points.len() - 1 - skipped].iter().map(|step| step.1).sum()
            };
            let (run, own) = (&runs(&on, pattern.segments())[at.segment], Vec::from_iter(pattern.points()));
            prop_assert_eq!(inner(run) * i64::from(below), inner(&own) * i64::from(above));
        }
        let by_set = ScaledFinder::new(AutoSet::default(), &patterns, as_mirror(mirror)).unwrap();
        let by_index = ScaledFinder::new(SuffixArrayIndex, &patterns, as_mirror(mirror)).unwrap();
        prop_assert_eq!([by_set.find_all(&on).unwrap(), by_index.find_all(&on).unwrap()], [found.clone(), found]);
    }

    #[test]
    fn near_copies_are_those_of_geometry((on, pattern) in shape_and_pattern(), mirror: bool, tolerance in 0u32..4) {
        let slack = i64::from(tolerance);
        let expected = by_geometry(&on, &pattern, mirror, |lengths| {
            lengths.iter().all(|&(a, b, is_end)| a >= b - slack && (is_end || a <= b + slack))
        });
        let found = TolerantFinder::new(std::slice::from_ref(&pattern), as_mirror(mirror), tolerance).unwrap().find_all(&on);
        prop_assert!(same_runs(&found, &expected, &pattern), "{found:?} {expected:?}");
    }

    #[test]
    fn the_longest_repeat_is_that_of_geometry(figures in prop::collection::vec(prop_oneof![snake(1..12), outline()], 0..3)) {
        let shapes = Vec::from_iter(figures.iter().map(|points| shape(points)));
        let are_alike = |a: &[Point], b: &[Point]| images(a, false).iter().any(|image| steps(image) == steps(b));
        let repeats = |&len: &usize| {
            let all = Vec::from_iter(shapes.iter().flat_map(|shape| runs(shape, len)));
            (0..all.len()).any(|i| all[..i].iter().any(|other| are_alike(&all[i], other)))
        };
        let found = longest_repeat(&shapes).unwrap();
        prop_assert_eq!(found.map(|repeat| repeat.segments), (1..20).rfind(repeats));
        if let Some(Repeat { segments, places, reversed, .. }) = found {
            let [a, mut b] = places.map(|at| runs(&shapes[at.shape], segments).swap_remove(at.segment));
            if reversed {
                b.reverse();
            }
            prop_assert!(places[0] < places[1] && (0..4).any(|turns| steps(&transformed(&a, false, turns, (0, 0))) == steps(&b)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn classes_are_those_of_geometry(
        figures in prop::collection::vec((prop_oneof![snake(1..5), outline()], any::<bool>(), 0usize..4, 1i64..3), 0..5),
        mirror: bool,
        scale in prop_oneof![Just(Scale::Fixed), Just(Scale::Any)],
    ) {
        let with_copy = |(points, mirrored, turns, by): (Vec<Point>, bool, usize, i64)| {
            let mut copy = Vec::from_iter(transformed(&points, mirrored, turns, (3, 1)).iter().rev().map(|&(x, y)| (x * by, y * by)));
            if copy.first() == copy.last() {
                copy = [&copy[turns..], &copy[1..=turns]].concat();
            }
            [points, copy]
        };
        let figures = Vec::from_iter(figures.into_iter().flat_map(with_copy));
        let class = |a: &Vec<Point>| Vec::from_iter((0..figures.len()).filter(|&b| are_congruent(a, &figures[b], mirror, scale)));
        let found = classes(&Vec::from_iter(figures.iter().map(|points| shape(points))), as_mirror(mirror), scale);
        prop_assert!(found.is_sorted_by(|a, b| (b.len(), a[0]) < (a.len(), b[0])));
        prop_assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(figures.iter().map(class)));
    }

    /// Long enough for runs and offsets to cross the words of a set of bits.
    #[test]
    fn near_copies_are_found_in_long_snakes(odd in prop::collection::vec(0usize..400, 0..4), len in 60usize..200, tolerance in 0u32..3) {
        let stairs = |segments: usize, longer: &[usize]| {
            let turn = |i: usize| Turn::new(3 + i.is_multiple_of(3) as u32 + 2 * longer.contains(&i) as u32, [Side::Left, Side::Right][i % 2]).unwrap();
            Shape::from_turns((0..segments - 1).map(turn).collect(), 3).unwrap()
        };
        let (on, pattern, slack) = (stairs(400, &odd), stairs(len, &[]), i64::from(tolerance));
        let expected = by_geometry(&on, &pattern, false, |lengths| {
            lengths.iter().all(|&(a, b, is_end)| a >= b - slack && (is_end || a <= b + slack))
        });
        let found = TolerantFinder::new(std::slice::from_ref(&pattern), Mirror::Excluded, tolerance).unwrap().find_all(&on);
        prop_assert!(same_runs(&found, &expected, &pattern));
    }
}
