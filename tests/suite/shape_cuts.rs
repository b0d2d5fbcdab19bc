//! A frame that is stored as one ring, with a cut to each hole.

use proptest::prelude::*;

use crate::support::{Sandbox, seeded};

const FRAME: &str = "10 0, 10 8, 0 8, 0 2, 3 2, 3 5, 7 5, 7 2, 3 2, 0 2, 0 0";

fn classes(file: &str, flags: &str) -> Vec<String> {
    let table = Sandbox::new().pipe(&format!("shapes classes {flags}"), file).ok();
    let count_and_segments = |line: &str| {
        let cells = Vec::from_iter(line.split(','));
        format!("{} of {}", cells[0], cells[2])
    };
    let mut all = Vec::from_iter(table.lines().skip(1).map(count_and_segments));
    all.sort();
    all
}

#[test]
fn a_cut_is_no_edge() {
    let points = FRAME.replace(", ", "\n");
    for (file, flags) in [
        (format!("POLYGON (({FRAME}))"), ""),
        (format!("POLYGON (({}))", FRAME.replace("7 2, 3 2, 0 2", "7 2, 0 2")), ""),
        (format!("{points}\n10 0"), ""),
        (points, "--closed"),
    ] {
        let count = |pattern: &str| {
            Sandbox::new().pipe(&format!("snake --pattern {pattern} {flags}"), &*file).ok()
        };
        assert_eq!(
            [count("R4,U3,L4,D3"), count("R10,U8,L10,D8"), count("R1,U1")],
            ["1\n", "1\n", "8\n"]
        );
    }
}

#[test]
fn each_ring_is_a_shape_with_its_own_number_and_place() {
    let sandbox = Sandbox::new();
    sandbox
        .write("f", format!("frame: POLYGON (({FRAME}))\nbox: POLYGON ((20 0, 24 0, 24 3, 20 3))"));
    let list = sandbox.run("snake f --pattern R4,U3,L4,D3 --list").ok();
    let rows = Vec::from_iter(list.lines().skip(1).map(|line| Vec::from_iter(line.split(','))));
    assert_eq!([rows[0][0], rows[0][9], rows[1][0], rows[1][9]], ["2", "frame", "3", "box"]);
    assert!(["3", "7"].contains(&rows[0][4]) && ["2", "5"].contains(&rows[0][5]), "{list}");
    sandbox
        .write("p", format!("POLYGON (({FRAME}))"))
        .run("snake f --pattern p")
        .refuses(&["2 shapes", "--patterns"]);
}

#[test]
fn a_cut_may_double_back_but_a_spike_is_a_fault() {
    // The cut runs back along the bottom of the notch that it starts from.
    let notched = "POLYGON ((0 0, 9 0, 9 6, 0 6, 0 4, 2 4, 2 2, 0 2, 5 2, 5 3, 6 3, 6 2, 0 2))";
    assert_eq!(classes(notched, ""), ["1 of 4", "1 of 8"]);
    Sandbox::new()
        .pipe("shapes encode", "POLYGON ((0 0, 4 0, 6 0, 4 0, 4 4, 0 4))")
        .refuses(&["doubles back"]);
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Cuts run over each other and along the holes, and holes in adjacent rows may touch at a corner.
    #[test]
    fn a_plate_gives_back_all_its_holes(has_hole in prop::collection::vec(any::<[bool; 4]>(), 1..3)) {
        let (mut ring, mut holes) = (vec![(0, 0), (12, 0), (12, 9), (0, 9)], 0);
        for (row, has_hole) in has_hole.iter().enumerate().rev() {
            let y = 2 + row;
            for x in (0..4).filter(|&column| has_hole[column]).map(|column| 2 + 2 * column + row) {
                ring.extend([(0, y), (x, y), (x, y + 1), (x + 1, y + 1), (x + 1, y), (0, y)]);
                holes += 1;
            }
        }
        prop_assume!(holes > 1);
        let points = Vec::from_iter(ring.iter().map(|(x, y)| format!("{x} {y}"))).join(", ");
        prop_assert_eq!(classes(&format!("POLYGON (({points}))"), ""), ["1 of 4".into(), format!("{holes} of 4")]);
    }
}
