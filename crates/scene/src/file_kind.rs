//! Names what a file is, once a reader has found that it is not what was wanted.

use muster::Invalid;

use self::Purpose::{Character, Drawing, Font, Ground, Image, Level, Scene, Table, TileMap};
use crate::resolver::extension_of;

/// What a file is read as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Scene,
    /// A scene, a tile map or a level.
    Ground,
    Level,
    TileMap,
    Table,
    Character,
    Drawing,
    Image,
    Font,
}

/// A format's name, the starts of its files, their extensions, and what Muster reads it as.
type Format = (&'static str, &'static [&'static [u8]], &'static [&'static str], &'static [Purpose]);

/// The formats that Muster reads, and those of 3D programs. A library knows the common rest.
const FORMATS: &[Format] = &[
    ("a Muster scene", &[], &["toml"], &[Scene, Ground]),
    ("a baked level", &[b"MUSTERNAV"], &["navmesh"], &[Level]),
    ("a Muster snapshot", &[b"MUSTERWORLD", b"MUSTERPLAY"], &[], &[]),
    ("glTF", &[b"glTF"], &["glb", "gltf"], &[Level, Character]),
    ("Wavefront OBJ", &[], &["obj"], &[Level]),
    ("a tile map", &[b"type octile"], &["map"], &[TileMap]),
    ("a table", &[], &["csv", "tsv", "scen"], &[Table]),
    ("SVG", &[b"<svg"], &["svg"], &[Drawing]),
    ("PNG", &[b"\x89PNG"], &[], &[Image]),
    ("JPEG", &[b"\xFF\xD8\xFF"], &[], &[Image]),
    ("FBX", FBX_STARTS, &["fbx"], &[Level, Character]),
    ("USD", &[b"#usda", b"PXR-USDC"], &["usd", "usda", "usdc", "usdz"], &[]),
    ("a Blender file", &[b"BLENDER"], &["blend"], &[]),
    ("a Maya file", &[b"//Maya ASCII"], &["ma", "mb"], &[]),
    ("a 3ds Max file", &[], &["max", "3ds"], &[]),
    ("Alembic", &[b"Ogawa"], &["abc"], &[]),
    ("Collada", &[], &["dae"], &[]),
    ("PLY", &[b"ply\n", b"ply\r"], &["ply"], &[]),
    ("STL", &[], &["stl"], &[]),
    ("a workbook", &[], &["xls", "xlsx", "xlsm", "ods", "numbers"], &[]),
    ("rich text", &[b"{\\rtf"], &["rtf"], &[]),
    ("PDF", &[b"%PDF"], &["pdf"], &[]),
    ("a Git LFS pointer, without the file's content", &[LFS_POINTER], &[], &[]),
];
const FBX_STARTS: &[&[u8]] = &[b"Kaydara FBX", b"; FBX"];
const LFS_POINTER: &[u8] = b"version https://git-lfs";
/// A file is binary if one of this many first bytes is 0, and no byte order mark explains that.
const HEAD_BYTES: usize = 1024;

impl Purpose {
    fn noun_and_remedy(self) -> (&'static str, &'static str) {
        match self {
            Scene => (
                "a scene",
                "give a .toml file of plain text, which `muster new` starts; a scene names its other files",
            ),
            Ground => (
                "a scene, a tile map or a level",
                "give a .toml or a .map file, or export a level as .glb, .gltf, .fbx or .obj",
            ),
            Level => ("a level that Muster reads", "export it as .glb, .gltf, .fbx or .obj"),
            TileMap => ("a tile map", "name a Moving AI .map file, or give a 3D level as `level`"),
            Table => ("a table of text", "save it as CSV"),
            Character => ("a model that Muster reads", "export it as .glb, .gltf or .fbx"),
            Drawing => (
                "an SVG drawing",
                "save it as plain SVG, or give PNG and JPEG as `kind = \"image\"`",
            ),
            Image => (
                "an image that Muster reads",
                "save it as PNG or JPEG, or give SVG as `kind = \"svg\"`",
            ),
            Font => ("a font that Muster reads", "name a TrueType or OpenType file"),
        }
    }
}

/// Why the file does not suit the purpose, unless it may be a damaged file of the right kind.
pub(crate) fn mismatch(name: &str, bytes: &[u8], purpose: Purpose) -> Option<Invalid> {
    let (extension, (noun, remedy)) = (extension_of(name), purpose.noun_and_remedy());
    let refusal = |kind: &str, remedy: &str| {
        Some(Invalid::new("level", format!("`{name}` is not {noun}: it is {kind}"), remedy))
    };
    let has_zero = bytes.iter().take(HEAD_BYTES).any(|&byte| byte == 0);
    let is_binary = has_zero && !matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    let by_start = FORMATS.iter().find(|it| it.1.iter().any(|start| bytes.starts_with(start)));
    let by_name = FORMATS.iter().find(|it| it.2.contains(&extension.as_str()));
    // Many formats that Muster does not read are archives inside, so there the name tells more.
    let format = by_start.or(by_name.filter(|it| it.3.is_empty() || !is_binary));
    match (format, infer::get(bytes).filter(|_| is_binary)) {
        _ if bytes.is_empty() => refusal("empty", "save or export it again"),
        (Some(&(kind, ..)), _) if bytes.starts_with(LFS_POINTER) => {
            refusal(kind, "run `git lfs pull`")
        }
        (Some(&(kind, _, _, purposes)), _) if !purposes.contains(&purpose) => {
            let is_misnamed =
                purpose == Ground && purposes.iter().any(|it| [Level, TileMap].contains(it));
            refusal(kind, if is_misnamed { "give it the extension of its format" } else { remedy })
        }
        (Some(&(kind, _, extensions, _)), _)
            if purpose == Level && !extensions.contains(&extension.as_str()) =>
        {
            refusal(
                &format!("{kind} under another name"),
                &format!("end its name in .{}", extensions[0]),
            )
        }
        (Some(_), _) => None,
        _ if is_utf16_without_mark(bytes) => {
            refusal("UTF-16 without a byte order mark", "save it as UTF-8")
        }
        (_, Some(kind)) if purpose == Font && ["ttf", "otf"].contains(&kind.extension()) => None,
        (_, Some(kind)) => refusal(&format!("a .{} file", kind.extension()), remedy),
        _ if is_binary && [Scene, Ground, TileMap, Table, Drawing].contains(&purpose) => {
            refusal("binary data", remedy)
        }
        _ => None,
    }
}

/// FBX as text need not start with its usual comment, so the name counts too.
pub(crate) fn is_fbx(name: &str, bytes: &[u8]) -> bool {
    let is_named_so = extension_of(name) == "fbx" && !bytes.starts_with(b"glTF");
    is_named_so || FBX_STARTS.iter().any(|start| bytes.starts_with(start))
}

fn is_utf16_without_mark(bytes: &[u8]) -> bool {
    matches!(bytes, [9..=126, 0, 9..=126, 0, ..] | [0, 9..=126, 0, 9..=126, ..])
}
