//! No bytes make a reader panic or hang.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::judge;
use super::shapes::decimal::Mark;
use super::shapes::{self, Decimal, Format, Hints, Rules};

const SAMPLES: [&str; 17] = [
    "POLYGON ((10 0, 10 8, 0 8, 0 2, 3 2, 3 5, 7 5, 7 2, 3 2, 0 2, 0 0))",
    "{'type': 'Polygon', 'coordinates': (((0.0, 0.0), (np.float64(1.0), 0), (1, 1), (0, 1),),)}",
    "#a,0,0\n#b,1.000000000000000056e-01,0\n\n#c,1,1\n###,1,2\n",
    "id,x,y\n1,0,0\n1,1,0\n2,1,1\n2,1,2\n",
    "id;wkt\n#a;\"SRID=1;CompoundCurve Z ((0 0 1, 1 0 1), CIRCULARSTRING (1 0, 2 1, 3 0))\"\n",
    "{\"type\": \"Feature\", \"id\": 1, \"geometry\": {\"type\": \"Polygon\", \"coordinates\": [[[0, 0], [1, 0], [1, 1], [0, 1]]]}}",
    "{\"columns\": [\"y\", \"x\", \"id\"], \"data\": [[0, 0, 1], [0, 1, 1]]}",
    "R4, L2 (#a)\nR1",
    "4 3\n0 0\n2 0\n2 2\n4 2\n0 0\n1 0\n1 1\n",
    "10 3\n2 9 5\n",
    "Title\n,X (mm),y\n0,0,0\n1,\"2.5\",0\n2,2.5,1e1\n",
    "0;0\r\n1.250,5;0\r\n1.250,5;-3\r\n",
    "# x y\n0 0\n1 0\n1 1\n0 1\n0 0\n",
    "{\"points\": [[[0, 0], [1, 0], [1, 1]], [{\"x\": 0, \"y\": 0}, {\"x\": 2, \"y\": 0}]]}",
    "R8,U5.5,L5\nD 3\n",
    "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0), (1 1, 2 1, 2 2, 1 2, 1 1))\nLINESTRING Z (0 0 1, 1 0 1)",
    "GEOMETRYCOLLECTION (MULTILINESTRING ((0 0, 1 0), EMPTY), MULTIPOLYGON (((0 0, 1 0, 1 1, 0 1))))",
];

const PIECES: &str = "( ) [ ] { } , ; \" # - . e \n \t \0 é \u{FEFF} 0 1 x y R EMPTY POLYGON e-9999 e37 9223372036854775807 999999999999999999999999999999999999";

/// Noise, or a good file with some pieces put in and some bytes cut out.
fn bytes() -> impl Strategy<Value = Vec<u8>> {
    let piece = prop::sample::select(PIECES.split(' ').chain([" ", "", ""]).collect::<Vec<_>>());
    let edits = prop::collection::vec((any::<usize>(), 0usize..4, piece), 0..6);
    let damaged = (prop::sample::select(&SAMPLES[..]), edits).prop_map(|(sample, edits)| {
        let mut bytes = sample.as_bytes().to_vec();
        for (at, cut, piece) in edits {
            let at = at % (bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + cut), piece.bytes());
        }
        bytes
    });
    prop_oneof![1 => prop::collection::vec(any::<u8>(), 0..80), 9 => damaged]
}

fn hints() -> impl Strategy<Value = Hints> {
    let format = prop::sample::select(<Format as clap::ValueEnum>::value_variants());
    let columns =
        prop::sample::select(&["1,2", "3,2", "x,y", "0,9", ","][..]).prop_map(String::from);
    let shape_column = prop::sample::select(&["0", "1", "3", "id"][..]).prop_map(String::from);
    let decimal = prop::sample::select(&[Mark::Point, Mark::Comma][..]);
    (
        prop::option::weighted(0.2, format),
        prop::option::weighted(0.2, columns),
        prop::option::weighted(0.2, decimal),
        prop::option::weighted(0.2, shape_column),
    )
        .prop_map(|(format, columns, decimal, shape_column)| Hints {
            format,
            columns,
            decimal,
            shape_column,
            ..Hints::default()
        })
}

fn read_shapes(
    bytes: &[u8],
    hints: &Hints,
    grid: Option<&str>,
    rules: Rules,
) -> anyhow::Result<()> {
    let figures = shapes::read(bytes.into(), hints)?.figures;
    let grid = grid.map(|grid| Decimal::positive(grid).unwrap());
    let [layer] = shapes::place([("file".into(), figures, rules)], grid)?;
    for (shape, placement) in layer.shapes.iter().zip(layer.placements) {
        // The way back to the file's units keeps every segment on its axis.
        let points: Vec<_> = shape.points().map(|point| placement.in_file_units(point)).collect();
        for pair in points.windows(2) {
            let [(x0, y0), (x1, y1)] =
                [pair[0], pair[1]].map(|(x, y)| (x.to_string(), y.to_string()));
            assert!((x0 == x1) != (y0 == y1), "({x0}, {y0}) to ({x1}, {y1})");
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_reader_gives_a_result_or_a_message(
        bytes in bytes(),
        hints in hints(),
        grid in prop::option::weighted(0.3, prop::sample::select(&["0.5", "3e-30", "7e30"][..])),
        (close, strict, skip_invalid) in any::<(bool, bool, bool)>(),
    ) {
        for error in [judge::read_snake(&mut &bytes[..], strict).err(), judge::read_queue(&mut &bytes[..]).err()].into_iter().flatten() {
            prop_assert!(error.to_string().starts_with("line "), "{error:#}");
        }
        if let Err(error) = read_shapes(&bytes, &hints, grid, Rules { close, strict, skip_invalid }) {
            prop_assert!(format!("{error:#}").len() < 1000, "{error:#}");
        }
    }
}

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in [("[", "]"), ("GEOMETRYCOLLECTION (", ")"), ("{\"data\":", "}")] {
        let text = format!("{}1{}", open.repeat(50_000), close.repeat(50_000));
        assert!(read_shapes(text.as_bytes(), &Hints::default(), None, Rules::default()).is_err());
    }
}
