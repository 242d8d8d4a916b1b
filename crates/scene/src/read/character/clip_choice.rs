//! Finds a character's clips where the scene names none: by their names, and by where their feet go.

use glam::DVec3;

use super::Rig;

/// The key for a clip, and the words by which to find the clip in a file.
pub(in crate::read) type ClipRole = (&'static str, &'static [&'static str]);
pub(in crate::read) const WALKER_CLIPS: &[ClipRole] = &[
    ("stand", &["idle", "stand"]),
    ("walk", &["walk"]),
    ("run", &["run", "gallop", "jog", "sprint"]),
];
pub(in crate::read) const FLYER_CLIPS: &[ClipRole] =
    &[("glide", &["glid", "soar"]), ("fly", &["fly", "flap", "flight", "swim"])];

/// Words that only start or end as a role's word does.
const FALSE_FRIENDS: [&str; 3] = ["standard", "butterfly", "dragonfly"];
/// What a plain name may have beside its role's word.
const PLAIN_WORDS: &str = "e ing ning ging ping forward forwards fwd f front cycle loop";
/// A clip with one of these words does not go straight ahead, and is never taken.
const OTHER_DIRECTIONS: &str = "back backward backwards bwd bkwd bck bw bk rev reverse reversed \
    left right lt rt l r strafe strafing side sideways turn turning";
/// A clip with one of these words is taken only if there is no other.
const OTHER_MANNERS: &str =
    "start stop end to up down jump crouch crouched sit lie attack fight death";
/// Measuring a clip takes as long as reading it, so only the likeliest are measured.
const MAX_MEASURED_CLIPS: usize = 8;
/// An editor exports this many for each role, in case the first does not go ahead.
const LIKELY_CLIPS: usize = 2;

/// A clip that may fill a role. The least is the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    has_other_manner: bool,
    has_other_words: bool,
    name_length: usize,
    number: usize,
}

impl Rig<'_> {
    /// For each role, an index into the file's clips. `forward` is the axis that the scene gives.
    pub fn find_clips(&mut self, flies: bool, mut forward: Option<DVec3>) -> Vec<Option<usize>> {
        let (names, roles) = (self.clip_names(), if flies { FLYER_CLIPS } else { WALKER_CLIPS });
        let mut found = Vec::new();
        for (role, (_, role_words)) in roles.iter().enumerate() {
            let candidates = candidates(&names, role_words);
            let best = match role > 0 && !flies {
                true => self.gait_that_goes_ahead(&candidates, &mut forward),
                false => candidates.first().copied(),
            };
            found.push(best.map(|candidate| candidate.number));
        }
        if names.len() == 1 && found.iter().all(Option::is_none) {
            found[1] = Some(0);
        }
        found
    }

    /// Until `forward` is known, a plain name tells it, or else it is +z as glTF asks.
    fn gait_that_goes_ahead(
        &mut self,
        candidates: &[Candidate],
        forward: &mut Option<DVec3>,
    ) -> Option<Candidate> {
        for &candidate in candidates.iter().take(MAX_MEASURED_CLIPS) {
            let clip = self.clip(candidate.number).ok();
            let axis = clip.and_then(|(clip, _)| self.character.travel_axis(clip));
            let expected = forward.or(candidate.has_other_words.then_some(DVec3::Z));
            if axis.zip(expected).is_none_or(|(axis, expected)| axis.dot(expected) > 0.5) {
                *forward = forward.or(axis);
                return Some(candidate);
            }
        }
        candidates.first().copied()
    }
}

/// The indices of the clips that a walker or a flyer is likeliest to take.
pub(in crate::read) fn likely_gaits(names: &[String]) -> impl Iterator<Item = usize> {
    let likeliest = |(_, words): &ClipRole| candidates(names, words).into_iter().take(LIKELY_CLIPS);
    WALKER_CLIPS.iter().chain(FLYER_CLIPS).flat_map(likeliest).map(|candidate| candidate.number)
}

/// The clips whose names suit a role, the likeliest first.
fn candidates(names: &[String], role_words: &[&str]) -> Vec<Candidate> {
    let all: Vec<Vec<String>> = names.iter().map(|name| words_of(name)).collect();
    let is_among = |list: &str, word: &str| list.split_whitespace().any(|other| other == word);
    // The name of the character or of its rig is often in every clip's name.
    let shared = all.first().filter(|_| all.len() > 1).into_iter().flatten();
    let shared: Vec<&String> = shared.filter(|it| all.iter().all(|own| own.contains(it))).collect();
    let candidate = |(number, words): (usize, &Vec<String>)| {
        let (mut suits, mut others) = (false, Vec::new());
        for word in words {
            let rest =
                role_words.iter().find_map(|it| word.strip_prefix(it).or(word.strip_suffix(it)));
            let rest = rest.filter(|_| !FALSE_FRIENDS.contains(&word.as_str()));
            let is_plain = |part: &str| part.is_empty() || is_among(PLAIN_WORDS, part);
            let is_shared = shared.contains(&word);
            suits |= rest.is_some_and(|rest| !is_shared || is_plain(rest));
            others.extend(Some(rest.unwrap_or(word)).filter(|it| !is_shared && !is_plain(it)));
        }
        let has = |list: &str| others.iter().any(|word| is_among(list, word));
        (suits && !has(OTHER_DIRECTIONS)).then(|| Candidate {
            has_other_manner: has(OTHER_MANNERS),
            has_other_words: !others.is_empty(),
            name_length: names[number].len(),
            number,
        })
    };
    let mut found: Vec<Candidate> = all.iter().enumerate().filter_map(candidate).collect();
    found.sort_unstable();
    found
}

/// The words of a name such as `Rig|MM_WalkFwd.001`, in lower case.
pub(in crate::read) fn words_of(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && previous.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|it| it.is_alphabetic()));
        previous = letter;
    }
    // Bounds the comparisons between the words of all names.
    spaced.split_whitespace().take(16).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_its_role_by_whole_words_and_never_by_another_direction() {
        for (names, expected) in [
            ("Walk_Back Walk_Forward", "- Walk_Forward -"),
            ("MM_Idle MM_Walk_Bwd MM_Walk_Fwd MM_Run_Lt", "MM_Idle MM_Walk_Fwd -"),
            ("walkback walkforward Running", "- walkforward Running"),
            ("StandardWalk DrunkIdle", "DrunkIdle StandardWalk -"),
            ("Runner|Idle Runner|Walk Runner|WalkLeft", "Runner|Idle Runner|Walk -"),
            ("Sit_Idle Unarmed_Idle RunStop Running_Fast", "Unarmed_Idle - Running_Fast"),
            ("foxwalk.001 foxrun.001", "- foxwalk.001 foxrun.001"),
        ] {
            let names: Vec<String> = names.split(' ').map(String::from).collect();
            let best = |(_, words): &ClipRole| {
                candidates(&names, words).first().map_or("-", |it| &names[it.number])
            };
            assert_eq!(Vec::from_iter(WALKER_CLIPS.iter().map(best)).join(" "), expected);
        }
    }
}
