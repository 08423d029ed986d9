//! What a Chinese keyboard or a word processor types in place of ASCII.

/// The ASCII that a full-width or typographic character stands for.
///
/// ```
/// use warcouncil_text::ascii_twin;
///
/// assert_eq!(['，', '７', '“', '营', ','].map(ascii_twin), [Some(','), Some('7'), Some('"'), None, None]);
/// ```
pub fn ascii_twin(character: char) -> Option<char> {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0),
        '\u{3000}' | '\u{a0}' | '\u{202f}' => Some(' '),
        '“' | '”' | '「' | '」' | '『' | '』' => Some('"'),
        '‘' | '’' => Some('\''),
        '【' => Some('['),
        '】' => Some(']'),
        '《' | '〈' => Some('<'),
        '》' | '〉' => Some('>'),
        '。' => Some('.'),
        '、' => Some(','),
        '−' | '–' | '—' => Some('-'),
        _ => None,
    }
}

/// The first character of `text` that has an [`ascii_twin`]: its offset, itself and the twin. Spaces are passed over,
/// since readers that split at white space take every kind.
pub fn first_full_width(text: &str) -> Option<(usize, char, char)> {
    let mut visible = text.char_indices().filter(|(_, character)| !character.is_whitespace());
    visible.find_map(|(at, found)| Some((at, found, ascii_twin(found)?)))
}
