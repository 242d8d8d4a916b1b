//! Tables of positions, curves, tracks and queries.

use muster_scene::{Fault, Survey};

use super::samples::{SCEN, TABLE};
use super::{assert_says, saved_variants};
use crate::recording::{Files, Recording};

fn positions(table: impl AsRef<[u8]>) -> Result<Vec<[f64; 2]>, Fault> {
    let scene = b"duration = 0\ngroup = [{ name = 'a', kind = 'crowd', positions = 'a.csv' }]";
    let scene = Files(&[("scene.toml", scene), ("a.csv", table.as_ref())]).scene(None)?;
    Ok(scene.world().positions().iter().map(|&[x, y, _]| [x, y]).collect())
}

#[test]
fn a_table_gives_the_same_points_however_it_is_saved() {
    for bytes in saved_variants(TABLE) {
        assert_eq!(positions(bytes).unwrap(), [[1.5, -2.25], [4.0, 3.0]]);
    }
    for table in [
        "x;y\n1,5;-2,25\n1250;3",
        "sep=;\nx;y\n1,5;−2,25\n1250;3\n;\nSum;",
        "Y\tX\n-2.25\t1.5\n\n\t\n3\t1.25e3",
        "Positions x and y\n\nname,x,y,\n\"a\nb\", 1.5 ,-2.25,\nc,\"1,250.0\",3,\nTotal,1251.5,0.75",
        "name;x;y\na;1,5;-2,25\nb;1.250,0;3\nname;x;y",
        "x;y\n1,5;-2,25\n1\u{a0}250;3",
        "X (m),Y [m]\n1.5,-2.25\n1250,3",
        "x,y\nm,m\n1.5,-2.25\n# far off, and, alone\n1250,3",
        "# x y\n1.5   -2.25\n1250 3",
        "x (m) y (m) id\n1.5 -2.25 7\n1250 3 8",
    ] {
        assert_eq!(positions(table).unwrap(), [[1.5, -2.25], [1250.0, 3.0]], "{table}");
    }
}

#[test]
fn a_mark_before_three_digits_is_read_as_the_rest_of_the_table_uses_it() {
    for (table, x) in [
        ("x,y\n1.250,3", 1.25),
        ("x;y\n1,250;3", 1.25),
        ("x;y\n1.250;3.5", 1.25),
        ("x\ty\n1,250\t3,5", 1.25),
        ("x;y\n1.250;3.000,5", 1250.0),
        ("x,y\n\"1,250\",\"3,000.5\"", 1250.0),
    ] {
        assert_eq!(positions(table).unwrap()[0][0], x, "{table}");
    }
}

#[test]
fn a_table_in_doubt_is_refused_with_the_line_and_the_cause() {
    for (table, line, cause) in [
        ("x,y\n0,0\n\"1,250\",3", 3, "can mean 1.25 or 1250"),
        ("x;y\n1,5;0\n1.250;3", 3, "can mean 1.25 or 1250"),
        ("x;y\n1.250;3", 2, "can mean 1.25 or 1250"),
        ("x,y\n\n\n1,5,2,5", 4, "4 cells, but the header has 2"),
        ("x,y,name\n0,0,\"Al\n1,1,Bo\n2,2,Cy", 2, "never closed"),
        ("title\nx (cm),y (cm)\n150,20", 2, "is in `cm`"),
        ("x,y\ncm,cm\n150,20", 2, "`cm` in the column `x` is not a number"),
        ("x,y,X\n1,2,3", 1, "two columns are named `x`"),
        ("x,y\n1,2\n3,", 3, "`y` is empty"),
        ("x,y\n#N/A,2", 2, "`#N/A` in the column `x`"),
        ("x;y\n12.34.5;2", 2, "not a number"),
        ("x,y\nNaN,2", 2, "not a number"),
        ("x,y\n5e6,2", 2, "from -100000 to 100000"),
        ("1,2\n3,4", 1, "no row names the columns x and y"),
    ] {
        assert_says(positions(table), cause);
        assert_says(positions(table), &format!("a.csv:{line}:"));
    }
    assert_says(positions(b"PK\x03\x04\x14\0\x06"), "save it as CSV");
}

#[test]
fn a_track_from_a_table_is_the_same_as_one_that_is_typed() {
    let play = |track: &str, table: &str| {
        let text = format!(
            "duration = 3\ngroup = [{{ name = 'a', kind = 'crowd', positions = [[0, 0]] }}]
            order = [{{ group = 'a', track = {track} }}]"
        );
        let scene =
            Files(&[("scene.toml", text.as_bytes()), ("a.csv", table.as_bytes())]).scene(None);
        scene.map(|scene| Recording::play(&scene).at(2.5, 0))
    };
    let end = play("'a.csv'", "X;Y;Time (s)\n0;0;0\n2;-1,5;2,5").unwrap();
    assert!(end.distance([2.0, -1.5].into()) < 0.05, "{end}");
    assert_eq!(play("[[0, 0, 0], [2.5, 2, -1.5]]", "").unwrap(), end);
    assert_says(play("'a.csv'", "t,x,y\n0,0,0\n2,1,1\n1,2,2"), "a.csv:4:");
}

#[test]
fn queries_are_the_same_however_they_are_saved() {
    let others = [
        "My queries\n\nVersion;1\n0;my a.map;5;3;0;0;2;1;6,5\n;;",
        "Goal Y;Goal X;startX;start-y\n1;2,0;0;0",
        "version,start_x,start_y,goal_x,goal_y\n1,0,0,2,1",
    ];
    for bytes in saved_variants(SCEN).into_iter().chain(others.map(Vec::from)) {
        let queries = Survey::queries("a", &Files(&[("a", &bytes)]), None);
        assert_eq!(queries.unwrap(), [[vec![0.0, 0.0], vec![2.0, 1.0]]]);
    }
    let short = b"version 1\n0\ta.map\t5\t3\t0\t0\t2\t1";
    assert_says(Survey::queries("a", &Files(&[("a", short)]), None), "this is no query");
}
