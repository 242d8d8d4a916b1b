use crate::{Key, ValueType};

/// The keys that stand together in a TOML table or a JSON object.
#[derive(Clone, Debug)]
pub struct Table {
    /// The name of its type in other languages, such as `Obstacle`.
    pub name: &'static str,
    /// What messages call it, such as "an obstacle".
    pub noun: &'static str,
    /// What it is.
    pub doc: String,
    /// As they were declared: a flattened key stands for its table's keys.
    pub keys: Vec<Key>,
    /// Those of its own keys that exclude each other.
    pub one_of: Option<OneOf>,
}

/// Keys of which a table has at most one.
#[derive(Clone, Debug)]
pub struct OneOf {
    /// Their names.
    pub names: Vec<&'static str>,
    /// If one must be given, the cause and the remedy where none is.
    pub if_missing: Option<[String; 2]>,
}

/// Tables that their key `kind` tells apart. A variant's kind is its name in lower case.
#[derive(Clone, Debug)]
pub struct Tagged {
    /// The name of its type in other languages.
    pub name: &'static str,
    /// What messages call it.
    pub noun: &'static str,
    /// What it is.
    pub doc: String,
    /// The tables, without the key `kind`.
    pub variants: Vec<Table>,
}

/// The names that a key can have as its value.
#[derive(Clone, Debug)]
pub struct Choices {
    /// The name of its type in other languages.
    pub name: &'static str,
    /// What is chosen.
    pub doc: String,
    /// Each choice's name in lower case, and what it means.
    pub options: Vec<(String, String)>,
}

impl Table {
    /// A struct that only serves to read a table is named like `ObstacleKeys`, for `Obstacle`.
    pub fn new(name: &'static str, noun: &'static str, doc: &str, keys: Vec<Key>) -> Self {
        let name = name.trim_end_matches("Keys");
        Self { name, noun, doc: doc.trim().into(), keys, one_of: None }
    }

    /// It also has the keys of another table.
    pub fn extends(mut self, base: &'static Self) -> Self {
        self.keys.push(Key::with_type(base.name, "", ValueType::Table(base)).flatten());
        self
    }

    /// It has at most one of these keys.
    pub fn at_most_one_of(self, names: &[&'static str]) -> Self {
        Self { one_of: Some(OneOf { names: names.into(), if_missing: None }), ..self }
    }

    /// It has exactly one of these keys. The cause and the remedy are for a table that has none;
    /// in place of an empty remedy, the keys are listed.
    pub fn one_of(self, names: &[&'static str], cause: &str, remedy: &str) -> Self {
        let if_missing = Some([cause.into(), remedy.into()]);
        Self { one_of: Some(OneOf { names: names.into(), if_missing }), ..self }
    }

    /// This table, and all tables that it extends or flattens.
    pub fn with_bases(&self) -> Vec<&Self> {
        let bases = self.keys.iter().filter_map(Key::flattened).flat_map(Self::with_bases);
        let mut tables: Vec<&Self> = bases.collect();
        tables.insert(0, self);
        tables
    }

    /// The keys that are not flattened.
    pub fn own_keys(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().filter(|key| !key.is_flattened)
    }

    /// All keys that can be written in it.
    pub fn all_keys(&self) -> impl Iterator<Item = &Key> {
        self.with_bases().into_iter().flat_map(Self::own_keys)
    }

    /// The key that is written with this name or alias.
    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find_map(|key| match key.flattened() {
            Some(base) => base.key(name),
            None => key.spellings().any(|spelling| spelling == name).then_some(key),
        })
    }
}

impl Tagged {
    /// The key that names the variant.
    pub const TAG: &str = "kind";

    /// The variant of this kind, in any letter case.
    pub fn variant(&self, kind: &str) -> Option<&Table> {
        self.variants.iter().find(|variant| variant.name.eq_ignore_ascii_case(kind))
    }
}

impl Choices {
    /// Each option is a name in any letter case, and what it means.
    pub fn new<'a>(
        name: &'static str,
        doc: &str,
        options: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let option = |(name, doc): (&str, &str)| (name.to_lowercase(), doc.trim().to_owned());
        Self { name, doc: doc.trim().into(), options: options.into_iter().map(option).collect() }
    }

    /// The names, in lower case.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.options.iter().map(|(name, _)| name.as_str())
    }
}
