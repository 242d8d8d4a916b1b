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
