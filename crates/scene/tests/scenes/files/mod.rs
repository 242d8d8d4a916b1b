//! Files as people save them, and damaged files.

mod archives;
mod fbx;
mod forgery;
mod fuzz;
mod gltf;
mod grounds;
mod kinds;
mod pictures;
mod samples;
mod scenes;
mod schema;
mod tables;

/// A text in each encoding and with each line ending that editors save.
fn saved_variants(text: &str) -> Vec<Vec<u8>> {
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let windows = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.trim_end().replace('\n', "\r").into(),
        encoding_rs::WINDOWS_1252.encode(text).0.into(),
        wide(&windows, u16::to_le_bytes),
        wide(&windows, u16::to_be_bytes),
        windows.into(),
    ]
}

/// Checks that the outcome is a fault whose message holds these words.
#[track_caller]
fn assert_says<T>(outcome: Result<T, muster_scene::Fault>, words: &str) {
    let message = outcome.err().map_or("nothing".into(), |fault| fault.to_string());
    assert!(message.contains(words), "`{words}` is missing from: {message}");
}
