//! Prints the public items in the given files of rustdoc's JSON: type by type, sorted,
//! and without modules in their paths, so that moving code changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use public_api::tokens::Token;
use public_api::{Builder, PublicApi, PublicItem};

/// Of geom, programs get only the types that the other crates re-export.
const PUBLIC_GEOM_TYPES: [&str; 3] = ["Area", "Invalid", "Point"];
/// Traits that the compiler implements, and on which no program can reasonably depend.
const INCIDENTAL_TRAITS: [&str; 6] =
    ["Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"];

fn main() -> Result<(), public_api::Error> {
    for file in std::env::args().skip(1) {
        let api = Builder::from_rustdoc_json(&file).omit_blanket_impls(true).build()?;
        let name = file.rsplit('/').next().unwrap_or(&file).trim_end_matches(".json");
        for (owner, lines) in by_owner(&api) {
            if name != "muster_geom" || PUBLIC_GEOM_TYPES.contains(&owner.as_str()) {
                println!("{}", format!("# {name} {owner}").trim_end());
                lines.iter().for_each(|line| println!("{line}"));
            }
        }
    }
    Ok(())
}

fn by_owner(api: &PublicApi) -> BTreeMap<String, BTreeSet<String>> {
    let is_of_trait = |item: &&PublicItem| implementation(&text_without_modules(item)).is_some();
    let of_traits: HashSet<_> = api.items().filter(is_of_trait).map(PublicItem::id).collect();
    let mut lines = BTreeMap::<String, BTreeSet<String>>::new();
    let mut traits = lines.clone();
    for item in api.items() {
        let text = text_without_modules(item);
        if let Some((name, owner)) = implementation(&text) {
            let wanted = (!INCIDENTAL_TRAITS.contains(&name.trim_start_matches('!')))
                .then(|| name.to_owned());
            traits.entry(owner.to_owned()).or_default().extend(wanted);
        } else if !item.parent_id().is_some_and(|parent| of_traits.contains(&parent))
            && !text.starts_with("impl")
        {
            lines.entry(owner_of(item).to_owned()).or_default().insert(text);
        }
    }
    for (owner, names) in traits {
        let names = Vec::from_iter(names).join(", ");
        lines.entry(owner).or_default().insert(format!("impl {names}"));
    }
    lines
}

/// Of a line `impl Trait for Type`, the trait and the type without its parameters.
fn implementation(text: &str) -> Option<(&str, &str)> {
    let (head, owner) = text.strip_prefix("impl")?.split_once(" for ")?;
    let name = head.split_once(if head.starts_with('<') { "> " } else { " " })?.1;
    Some((name, owner.split(['<', ' ']).next()?))
}

/// The type that the item is or belongs to; none for a free function or a constant.
fn owner_of(item: &PublicItem) -> &str {
    let ends_path = |token: &&Token| matches!(token, Token::Function(_)) || token.text() == ":";
    let mut path = item.tokens().take_while(|token| !ends_path(token));
    path.find(|token| matches!(token, Token::Type(_))).map_or("", Token::text)
}

/// An item's signature without paths. A dependency's name stays, so that its types stand out.
fn text_without_modules(item: &PublicItem) -> String {
    let (tokens, mut text) = (Vec::from_iter(item.tokens()), String::new());
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let is_module = matches!(token, Token::Identifier(_))
            && tokens.get(index + 1).is_some_and(|next| next.text() == "::");
        let is_crate = index == 0 || tokens[index - 1].text() != "::";
        let is_ours_or_std =
            token.text().starts_with("muster") || matches!(token.text(), "alloc" | "core" | "std");
        if is_module && (is_ours_or_std || !is_crate) {
            index += 2;
        } else {
            text += token.text();
            index += 1;
        }
    }
    text
}
