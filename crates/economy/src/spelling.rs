//! Guessing what a writer meant.

use crate::limits::MAX_NAME_CHARS;

/// The candidate that `name` most likely misspells, if any is near.
pub(crate) fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    if name.chars().count() > MAX_NAME_CHARS {
        return None;
    }
    let name = name.to_lowercase();
    let near = |candidate: &'a str| {
        let lower = candidate.to_lowercase();
        let distance = strsim::osa_distance(&name, &lower);
        let longest = name.chars().count().max(lower.chars().count());
        let contained = name.len() >= 3 && lower.len() >= 3 && (lower.contains(&name) || name.contains(&lower));
        (distance * 2 <= longest || contained).then_some((distance, candidate))
    };
    candidates.into_iter().filter_map(near).min_by_key(|&(distance, _)| distance).map(|(_, best)| best.to_owned())
}

/// The first full-width or typographic character of `text`: its offset, itself, and the ASCII that it stands for.
pub(crate) fn first_full_width(text: &str) -> Option<(usize, char, char)> {
    text.char_indices().find_map(|(at, found)| Some((at, found, ascii_twin(found)?)))
}

fn ascii_twin(character: char) -> Option<char> {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '【' => Some('['),
        '】' => Some(']'),
        '。' => Some('.'),
        '、' => Some(','),
        '−' | '–' | '—' => Some('-'),
        _ => None,
    }
}
