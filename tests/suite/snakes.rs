//! Shape search against geometry.

use needlework::algorithms::{AhoCorasick, Kmp, SuffixAutomatonIndex};
use needlework::matcher::{AllAtOnce, EachPattern, Engine, ThroughIndex};
use needlework::snake::{Mirror, Occurrence, Point, Shape, ShapeError, ShapeFinder, Side, Turn};
use proptest::prelude::*;

use crate::oracle::{self, copies, edges, outline, snake, transformed, unit_points};
use crate::support::{Sandbox, fixture, seeded};

fn shape(points: &[Point]) -> Shape {
    Shape::from_points(points.iter().copied()).unwrap()
}

/// The count, on which all three kinds of engine must agree.
fn count(points: &[Point], pattern: &[Point], mirror: bool) -> usize {
    let (shape, patterns) = (&shape(points), &[shape(pattern)]);
    let mirror = if mirror { Mirror::Included } else { Mirror::Excluded };
    let found = find_all(EachPattern(Kmp), patterns, mirror, shape);
    assert_eq!(find_all(ThroughIndex(SuffixAutomatonIndex), patterns, mirror, shape), found);
    assert_eq!(find_all(AllAtOnce(AhoCorasick), patterns, mirror, shape), found);
    found.len()
}

fn find_all(
    engine: impl Engine<Turn>,
    patterns: &[Shape],
    mirror: Mirror,
    shape: &Shape,
) -> Vec<Occurrence> {
    ShapeFinder::new(engine, patterns, mirror).unwrap().find_all(shape).unwrap()
}

/// A shape, and a pattern that is often a moved part of it, up to a whole lap of an outline.
fn shape_and_pattern() -> impl Strategy<Value = (Vec<Point>, Vec<Point>)> {
    let figure = || prop_oneof![snake(2..30), outline()];
    let other = prop_oneof![snake(2..5), outline()];
    (figure(), other, any::<(usize, usize, bool)>(), 0usize..8).prop_map(
        |(shape, other, (start, len, mirrored), choice)| {
            let mut course = unit_points(&shape);
            let lap = course.len();
            if shape.first() == shape.last() {
                course.extend_from_within(1..);
            }
            let part: Vec<Point> = course
                .into_iter()
                .skip(start % lap)
                .take(if choice == 7 { lap } else { len % lap + 1 })
                .collect();
            let bends = part.iter().any(|point| point.0 != part[0].0)
                && part.iter().any(|point| point.1 != part[0].1);
            (
                shape,
                if bends && choice > 1 {
                    transformed(&part, mirrored, choice, (5, -3))
                } else {
                    other
                },
            )
        },
    )
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn counts_are_those_of_geometry((shape, pattern) in shape_and_pattern(), mirror: bool) {
        prop_assert_eq!(count(&shape, &pattern, mirror), copies(&shape, &pattern, mirror).len());
    }

    #[test]
    fn counts_survive_rotation_shift_and_reversal((shape, pattern) in shape_and_pattern(), turns in 0usize..4, shift: (i32, i32)) {
        let moved = |points: &[Point]| transformed(points, false, turns, (shift.0.into(), shift.1.into()));
        let reversed = |points: &[Point]| points.iter().rev().copied().collect::<Vec<_>>();
        let others = [count(&moved(&shape), &pattern, false), count(&shape, &moved(&pattern), false), count(&reversed(&shape), &pattern, false), count(&shape, &reversed(&pattern), false)];
        prop_assert_eq!(others, [count(&shape, &pattern, false); 4]);
    }

    #[test]
    fn encoding_keeps_the_points(points in prop_oneof![snake(1..30), outline()]) {
        let shape = shape(&points);
        let mut decoded: Vec<Point> = shape.points().collect();
        prop_assert_eq!(edges(&decoded), edges(&points));
        decoded.reverse();
        prop_assert_eq!(shape.reversed().points().collect::<Vec<_>>(), decoded);
        prop_assert_eq!(shape.reversed().reversed(), shape);
    }

    #[test]
    fn self_contact_is_that_of_geometry(points in prop_oneof![oracle::walk(1..12), outline()]) {
        let Ok(shape) = Shape::from_points(points.iter().copied()) else { return Ok(()) };
        prop_assert_eq!(shape.self_contact().is_some(), oracle::touches_itself(&points));
        if let Some((a, b)) = shape.self_contact() {
            let corners: Vec<Point> = shape.points().collect();
            prop_assert!(b > a + 1 && unit_points(&corners[a..a + 2]).iter().any(|point| unit_points(&corners[b..b + 2]).contains(point)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_listed_row_places_the_pattern_on_the_shape((shape, pattern) in shape_and_pattern(), mirror: bool) {
        // An outline that starts in mid-edge is listed from the corner before.
        let pattern: Vec<Point> = self::shape(&pattern).points().collect();
        let sandbox = Sandbox::new();
        sandbox.write("s", serde_json::to_string(&shape).unwrap()).write("p", serde_json::to_string(&pattern).unwrap());
        let list = |algorithm: &str| sandbox.run(&format!("snake s --pattern p --list -a {algorithm} {}", if mirror { "--mirror" } else { "" })).ok();
        let rows = list("auto");
        prop_assert_eq!(&list("eight-pass-kmp"), &rows);

        let mut listed = Vec::new();
        for row in rows.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>()) {
            let number = |column: usize| row[column].parse::<i64>().unwrap();
            let image = transformed(&pattern, row[8] == "true", number(3) as usize / 90, (0, 0));
            let copy = transformed(&image, false, 0, (number(4) - image[0].0, number(5) - image[0].1));
            prop_assert_eq!(copy.last(), Some(&(number(6), number(7))));
            listed.push(edges(&copy));
        }
        listed.sort();
        prop_assert_eq!(listed, Vec::from_iter(copies(&shape, &pattern, mirror)));
    }
}

#[test]
fn each_rule_holds_for_every_algorithm() {
    let sandbox = Sandbox::new();
    let catalogue: Vec<serde_json::Value> =
        serde_json::from_str(&sandbox.run("list --json").ok()).unwrap();
    let names: Vec<&str> = catalogue
        .iter()
        .filter(|entry| {
            entry["peer"] == false
                && ["pattern", "index", "set", "snake"].contains(&entry["kind"].as_str().unwrap())
        })
        .map(|entry| entry["name"].as_str().unwrap())
        .collect();
    let files = std::fs::read_dir(fixture("snake")).unwrap().map(|file| file.unwrap().path());
    let inputs: Vec<_> = files.filter(|path| path.extension().unwrap() == "in").collect();
    assert_eq!((names.len(), inputs.len()), (31, 15));
    for input in inputs {
        let expected = std::fs::read_to_string(input.with_extension("out")).unwrap();
        for name in &names {
            assert_eq!(
                sandbox
                    .pipe(&format!("snake --strict -a {name}"), std::fs::read(&input).unwrap())
                    .ok(),
                expected,
                "{name} on {input:?}"
            );
        }
    }
}

#[test]
fn a_shape_is_its_turns_and_its_tail() {
    let step = shape(&[(0, 0), (2, 0), (2, 2), (4, 2)]);
    assert_eq!(Shape::from_turns(step.turns().to_vec(), 2).as_ref(), Ok(&step));
    assert_eq!((step.tail(), step.is_closed(), step.segments()), (Some(2), false, 3));
    assert_eq!(step.mirrored().turns()[0].side(), Side::Right);
    assert_eq!(Shape::from_points([(1, 1), (1, 1)]), Err(ShapeError::NoLength));
    assert_eq!(Shape::from_points([(0, 0), (1, 1)]), Err(ShapeError::Diagonal));
    let longest = Turn::new(Turn::MAX_LENGTH, Side::Right).unwrap();
    assert_eq!((longest.length(), longest.side()), ((1 << 31) - 1, Side::Right));
}

#[test]
fn one_corner_is_found_on_every_side_of_a_batch() {
    let corner = [Shape::from_points([(0, 0), (2, 0), (2, 2)]).unwrap()];
    let finder = ShapeFinder::new(Kmp, &corner, Mirror::Excluded).unwrap();
    for long in 0..200 {
        let mut point = (0, 0);
        let steps = (0..201).map(|i| {
            let length = if i == long || i == long + 1 { 2 } else { 1 };
            point =
                if i % 2 == 0 { (point.0 + length, point.1) } else { (point.0, point.1 + length) };
            point
        });
        let stairs = Shape::from_points([(0, 0)].into_iter().chain(steps)).unwrap();
        let found: Vec<usize> =
            finder.find_all(&stairs).unwrap().iter().map(|at| at.segment).collect();
        assert_eq!(found, [long]);
    }
}

const WORD_FAMILIES: &str = "LastDiffers FirstDiffers NearEndDiffers AllEqual BrokenRuns LateFlip Cole CrochemoreLecroq Fibonacci MostStates MostTransitions ThueMorse EvenBase Random(sigma:3)";
const SNAKE_FAMILIES: &str = "Staircase UnevenEnds OneCorner OwnReversal MirrorOnly DistinctLengths Spiral Comb Hilbert RandomSnake(lengths:3)";

#[test]
fn every_generated_snake_is_valid_and_never_touches_itself() {
    let sandbox = Sandbox::new();
    for family in WORD_FAMILIES.split(' ').chain(SNAKE_FAMILIES.split(' ')) {
        for (n, m) in [(6, 6), (41, 8), (60, 14), (20_001, 1000)] {
            let m = if family == "OneCorner" { 3 } else { m };
            let input = sandbox
                .run(&format!("generate {family} --alphabet Turns -n {n} -m {m} --seed {n}"))
                .ok();
            let count: usize =
                sandbox.pipe("snake --strict", input.clone()).ok().trim().parse().unwrap();
            let points: Vec<Point> = input
                .lines()
                .map(|line| line.split_once(' ').unwrap())
                .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
                .collect();
            assert_eq!((points[0], points.len() as i64), ((n, m), 1 + n + m), "{family}");
            let (shape, pattern) = points[1..].split_at(n as usize);
            if n < 50 {
                assert!(
                    !oracle::touches_itself(shape) && !oracle::touches_itself(pattern),
                    "{family}"
                );
                assert_eq!(count, copies(shape, pattern, false).len(), "{family}");
            }
        }
    }
}

#[test]
fn the_snake_families_are_what_their_names_say() {
    let sandbox = Sandbox::new();
    let count = |family: &str, flags: &str| {
        sandbox
            .pipe(
                &format!("snake {flags}"),
                sandbox.run(&format!("generate {family} -n 100 -m 10")).ok(),
            )
            .ok()
    };
    assert_eq!(
        (count("MirrorOnly", ""), count("MirrorOnly", "--mirror")),
        ("0\n".into(), "23\n".into())
    );
    assert_eq!(count("Staircase", ""), "46\n");
    assert_eq!(count("OwnReversal", ""), "46\n");
    assert_eq!(count("UnevenEnds", ""), "92\n");
    assert_eq!(count("DistinctLengths", ""), "1\n");
}
