//! The actions that a scene uses, and a model's `actions`: its clips for them.

use muster_keys::ValueType;
use muster_shot::model::{Clip, Model, Repertoire, Role};

use crate::Fault;
use crate::fault::suggest;
use crate::read::character::{Rig, words_of};
use crate::read::entry::Entry;

/// Each action costs every figure some morph targets.
const MAX_ACTIONS: usize = 64;
const MAX_CLIPS_PER_ACTION: usize = 16;
/// Words of a clip's name that tell an action, the likeliest first.
const SYNONYMS: [(&str, &[&str]); 6] = [
    ("fight", &["attack", "slash", "punch", "fight"]),
    // In most sets of clips, "fall" is a fall through the air.
    ("fall", &["death", "dying", "die"]),
    ("cheer", &["cheer", "cheering", "victory"]),
    ("wave", &["wave", "waving"]),
    ("talk", &["talk", "talking"]),
    ("sit", &["sit", "sitting", "perch", "perched"]),
];
/// A clip with one of these words is only a part of the action, or needs a prop.
const UNSUITED_WORDS: [&str; 8] = ["pose", "idle", "to", "up", "block", "ranged", "chair", "end"];

pub(in crate::read) fn value_type() -> ValueType {
    ValueType::Map(Box::new(ValueType::OneOrMany(Box::new(ValueType::Text))))
}

/// The names of the actions that the scene's agents may play, in lower case and in order.
pub(super) fn in_use(root: Entry<'_>) -> Result<Vec<String>, Fault> {
    let mut names = Vec::new();
    for table in root.items_of("group").into_iter().chain(root.items_of("order")) {
        let implied = [
            ("party", "talk"),
            ("fight", "fight"),
            ("fight", "fall"),
            ("land", "sit"),
            ("perched", "sit"),
        ];
        let implied = implied.into_iter().filter(|(key, _)| table.get(key).is_some());
        let ordered = ordered_action(table).map(Entry::text);
        for name in implied.map(|(_, name)| name).chain(ordered).map(str::to_lowercase) {
            if let Err(place) = names.binary_search(&name) {
                names.insert(place, name);
            }
        }
        if names.len() > MAX_ACTIONS {
            let cause = format!("the scene has more than {MAX_ACTIONS} actions");
            return Err(table.fault(cause, "give one action a list of clips instead"));
        }
    }
    Ok(names)
}

fn ordered_action(order: Entry<'_>) -> Option<Entry<'_>> {
    order.get("act").map(|act| act.get("action").unwrap_or(act))
}

/// A warning for each order whose action no model of its group can show.
pub(super) fn warn_of_missing<'a>(
    root: Entry<'_>,
    models_of: impl Fn(&str) -> Vec<&'a Model>,
    warnings: &mut Vec<Fault>,
) {
    let mut warned = Vec::new();
    for order in root.items_of("order") {
        let (entry, action) = match (ordered_action(order), order.get("fight")) {
            (Some(entry), _) => (entry, entry.text().to_lowercase()),
            (None, Some(entry)) => (entry, "fight".into()),
            (None, None) => continue,
        };
        let group = order.get("group").map_or("", Entry::text);
        let shows = |model: &&Model| {
            let mut actions = model.repertoire.actions.iter();
            model.asset.is_some() || actions.any(|it| it.name == action && !it.clips.is_empty())
        };
        let models = models_of(group);
        // A rider comes before its mount, but does not sit down.
        let blamed = models.iter().find(|model| model.seat.is_none() || action != "sit");
        let Some(model) = blamed.filter(|_| !models.iter().any(shows)) else { continue };
        let cause =
            format!("`{}` has no clip for `{action}`, so `{group}` just stands", model.name);
        if !warned.contains(&cause) {
            let remedy = match model.character {
                Some(_) => format!("name one in its model, as in `actions = {{ {action} = … }}`"),
                None if model.figure.actions().is_empty() => {
                    "give the group a character that has one".into()
                }
                None => suggest(&action, model.figure.actions()),
            };
            warnings.push(entry.fault(&cause, remedy));
            warned.push(cause);
        }
    }
}

/// A character's clips for the scene's actions: those that its table names, or else found by name.
pub(in crate::read) fn of_character(
    table: Entry<'_>,
    rig: &Rig<'_>,
    role: Role<'_>,
    find_named: impl Fn(Entry<'_>) -> Result<usize, Fault>,
    refusal: impl Fn(String) -> Fault,
) -> Result<(Vec<Clip>, Repertoire), Fault> {
    let named = |list: Entry<'_>| {
        if !(1..=MAX_CLIPS_PER_ACTION).contains(&list.items().len()) {
            let cause = format!("an action has from 1 to {MAX_CLIPS_PER_ACTION} clips");
            return Err(list.fault(cause, "list that many, or remove the action"));
        }
        list.items().map(&find_named).collect::<Result<Vec<usize>, Fault>>()
    };
    let given = table.get("actions");
    given.into_iter().flat_map(Entry::pairs).try_for_each(|(_, list)| named(list).map(drop))?;
    let (mut clips, mut repertoire) = (Vec::new(), Repertoire::default());
    for action in role.actions {
        let numbers = match given.and_then(|given| given.get(action)) {
            Some(list) => named(list)?,
            None if role.shows(action) => find(&rig.clip_names(), action).into_iter().collect(),
            None => Vec::new(),
        };
        let read = numbers.into_iter().map(|number| rig.clip(number).map_err(&refusal));
        let (own, timings): (Vec<_>, Vec<_>) = read.collect::<Result<_, _>>()?;
        clips.extend(own);
        repertoire.push(action, timings);
    }
    Ok((clips, repertoire))
}

/// Gives a figure's clips the names that its table has for them, for the primvars of USD.
pub(in crate::read) fn rename_clips(table: Entry<'_>, repertoire: &mut Repertoire) {
    for action in &repertoire.actions {
        let names = table.get("actions").map_or(Vec::new(), |it| it.items_of(&action.name));
        for (clip, name) in action.clips.clone().zip(names.iter().cycle()) {
            repertoire.clips[clip].name = name.text().into();
        }
    }
}

/// The indices of the clips that would be found for Muster's own actions, and for these.
pub(in crate::read) fn likely_actions(
    names: &[String],
    actions: &[String],
) -> impl Iterator<Item = usize> {
    let own = SYNONYMS.iter().map(|(action, _)| action.to_string());
    own.chain(actions.iter().map(|it| it.to_lowercase())).filter_map(|action| find(names, &action))
}

/// The clip with the shortest name that tells of an action.
fn find(names: &[String], action: &str) -> Option<usize> {
    let synonyms = SYNONYMS.iter().find(|(name, _)| *name == action);
    let own = [action];
    let words: Vec<Vec<String>> = names.iter().map(|name| words_of(name)).collect();
    let exact = names.iter().position(|name| name.eq_ignore_ascii_case(action));
    exact.or_else(|| {
        synonyms.map_or(&own[..], |(_, words)| words).iter().find_map(|wanted| {
            let suits = |&clip: &usize| {
                words[clip].iter().any(|word| word == wanted)
                    && !words[clip].iter().any(|word| UNSUITED_WORDS.contains(&word.as_str()))
            };
            (0..names.len()).filter(suits).min_by_key(|&clip| names[clip].len())
        })
    })
}
