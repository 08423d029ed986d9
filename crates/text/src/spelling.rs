//! "Did you mean".

/// Comparing two names takes time in the product of their lengths, so longer ones are not compared.
const MAX_NAME_CHARS: usize = 100;

/// The candidate that `name` most likely misspells, if any is near. Of equally near ones, the first.
///
/// Case is ignored. A name is near if at most half of it must be edited, if one of the two holds the other, or
/// if it is a whole word of the candidate.
///
/// ```
/// use warcouncil_text::closest;
///
/// assert_eq!(closest("glod", ["wood", "gold"]).as_deref(), Some("gold"));
/// assert_eq!(closest("hp", ["max_hp", "level"]).as_deref(), Some("max_hp"));
/// assert_eq!(closest("stone", ["wood", "gold"]), None);
/// ```
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let name = comparable(name)?;
    let near = candidates.into_iter().filter_map(|candidate| {
        let distance = distance_if_near(&name, &comparable(candidate)?)?;
        Some((distance, candidate))
    });
    near.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate.to_owned())
}

fn comparable(name: &str) -> Option<String> {
    (name.chars().count() <= MAX_NAME_CHARS).then(|| name.to_lowercase())
}

fn distance_if_near(name: &str, candidate: &str) -> Option<usize> {
    let distance = strsim::osa_distance(name, candidate);
    let longest = name.chars().count().max(candidate.chars().count());
    // One or two letters are part of too many words.
    let holds = |whole: &str, part: &str| part.len() >= 3 && whole.contains(part);
    let is_word = candidate.split(['_', ' ']).any(|word| word == name);
    (distance * 2 <= longest || is_word || holds(name, candidate) || holds(candidate, name)).then_some(distance)
}
