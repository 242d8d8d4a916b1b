//! Drawings and images.

use image::ImageFormat::Jpeg;

use super::samples::{SVG, picture};
use super::{assert_says, saved_variants};
use crate::drawings::{formation_from_file, quadrant_counts};

#[test]
fn a_drawing_is_the_same_however_it_is_saved_and_whatever_is_hidden_in_it() {
    let slots = |bytes: &[u8]| {
        let scene = formation_from_file("{ kind = 'svg', file = 'f' }", "f", bytes);
        scene.map(|scene| scene.world().positions().to_vec())
    };
    let clean = slots(SVG.as_bytes()).unwrap();
    let with = |part: &str| SVG.replace("<g ", &format!("{part}<g "));
    let others = [
        format!("\n<?xml version='1.0' encoding='UTF-16'?>{SVG}"),
        with("<text> </text><g style='display: none'><image href='a.png'/></g>"),
        with("<filter id='f'><feGaussianBlur stdDeviation='1'/></filter>")
            .replace("<g ", "<g filter='url(#f)' "),
    ];
    for bytes in saved_variants(SVG).into_iter().chain(others.map(Vec::from)) {
        assert!(slots(&bytes).unwrap() == clean, "{}", String::from_utf8_lossy(&bytes));
    }
    assert_says(slots(with("<text><tspan>A</tspan></text>").as_bytes()), "line 2 has text");
    assert_says(slots(with("<image href='a.png'/>").as_bytes()), "line 2 has a bitmap");
}

#[test]
fn a_photograph_is_turned_as_its_camera_says() {
    let empty_quarter = |bytes: &[u8]| {
        let counts =
            quadrant_counts(formation_from_file("{ kind = 'image', file = 'f' }", "f", bytes));
        counts.iter().position(|&count| count == 0)
    };
    let plain = picture(Jpeg);
    // Exif with one entry: the orientation 6, a quarter turn clockwise.
    let exif =
        b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let turned = [&plain[..2], exif, &plain[2..]].concat();
    assert_eq!([empty_quarter(&plain), empty_quarter(&turned)], [Some(0), Some(3)]);
}

/// Which of the quadrants north-east, north-west, south-west and south-east have members.
fn filled_quadrants(content: &str) -> Result<[bool; 4], muster_scene::Fault> {
    let text =
        format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='-9 -9 18 18'>{content}</svg>");
    let scene = formation_from_file("{ kind = 'svg', file = 'f' }", "f", text.as_bytes())?;
    Ok(quadrant_counts(Ok(scene)).map(|count| count > 10))
}

/// Three squares, in the north-west, the south-east and the north-east.
fn squares([first, second, third]: [&str; 3]) -> String {
    let square =
        |x: i32, y: i32, keys: &str| format!("<rect x='{x}' y='{y}' width='6' height='6' {keys}/>");
    [square(-7, -7, first), square(1, 1, second), square(1, -7, third)].concat()
}

#[test]
fn whatever_stands_out_from_the_background_is_filled() {
    let page =
        |colour: &str| format!("<rect x='-9' y='-9' width='18' height='18' fill='{colour}'/>");
    for (background, paints, is_third_filled) in [
        (String::new(), ["", "", "opacity='.4'"], true),
        (String::new(), ["", "fill='#ffe8c0'", "opacity='.1'"], true),
        (String::new(), ["", "", "fill='white'"], false),
        (String::new(), ["fill='white'", "fill='#e8e8e8'", "fill='white' opacity='.3'"], true),
        (page("white"), ["", "", "fill='#e0e0e0'"], true),
        (page("navy"), ["fill='white'", "fill='gold'", "fill='navy'"], false),
        (page("#ddd"), ["", "fill='white'", "fill='#bbb'"], true),
    ] {
        let content = background + &squares(paints);
        assert_eq!(
            filled_quadrants(&content).unwrap(),
            [is_third_filled, true, false, true],
            "{content}"
        );
    }
}

#[test]
fn styles_and_variables_decide_what_is_drawn() {
    for (css, third, is_filled) in [
        ("", "fill='var(--c, black)'", true),
        ("", "fill='var(--c, var(--d, rgb(255, 255, 255)))'", false),
        (":root { --c: none }", "fill='var(--c, black)'", false),
        ("svg { --c: none } .a { --c: red; fill: var(--c) }", "class='a'", true),
        ("", "style='--c: red; fill: none'", false),
        (".a { --c: var(--c); fill: var(--c) }", "class='a'", true),
        ("#b { fill: red } /* } */ rect.a { fill: none }", "class='a' id='b'", true),
        (".a { fill: none !important }", "class='a' style='fill: red'", false),
        ("@media print { .b { fill: red } .a { fill: none } }", "class='a'", true),
    ] {
        let content = format!("<style>{css}</style>{}", squares(["", "", third]));
        assert_eq!(
            filled_quadrants(&content).unwrap(),
            [is_filled, true, false, true],
            "{content}"
        );
    }
}

#[test]
fn text_and_bitmaps_are_refused_only_where_they_show() {
    let with = |part: &str| filled_quadrants(&(squares([""; 3]) + part));
    for hidden in [
        "<style>.h { display: none }</style><g class='h'><text>A</text></g>",
        "<style>text { display: none }</style><text>A</text>",
        "<g visibility='hidden'><text>A</text></g>",
        "<g style='opacity: 0'><image href='a.png'/></g>",
        "<defs><text id='t'>A</text></defs>",
        "<switch><g/><text>A</text></switch>",
    ] {
        assert_eq!(with(hidden).unwrap(), [true, true, false, true], "{hidden}");
    }
    for shown in [
        "<defs><text id='t'>A</text></defs><use href='#t'/>",
        "<g visibility='hidden'><text visibility='visible'>A</text></g>",
        "<foreignObject><p xmlns='http://www.w3.org/1999/xhtml'>A</p></foreignObject>",
    ] {
        assert_says(with(shown), "has text");
    }
}
