//! The committed header is the one that the source gives. `scripts/renew c` writes it anew.

#[test]
fn the_header_is_up_to_date() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let (path, mut fresh) = (folder.join("include/muster.h"), Vec::new());
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    builder.generate().unwrap().write(&mut fresh);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == fresh, "the header is stale; run `scripts/renew c`");
}
