//! Keeps a user's text as text, in each place that would otherwise act on it.

use std::borrow::Cow;

/// Whether a terminal or browser would act on the character: control codes, line breaks and changes of direction.
fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn spell_out(text: &str, keep: impl Fn(char) -> bool) -> Cow<'_, str> {
    let unsafe_here = |c: char| is_active(c) && !keep(c);
    if !text.contains(unsafe_here) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if unsafe_here(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

/// One line for a terminal: escape codes and line breaks are spelled out, as in `\u{1b}`.
pub fn terminal(text: &str) -> Cow<'_, str> {
    spell_out(text, |_| false)
}

/// As [`terminal`], for text whose line breaks are wanted.
pub fn terminal_lines(text: &str) -> Cow<'_, str> {
    spell_out(text, |c| c == '\n')
}

/// A spreadsheet cell: text that would run as a formula gets a leading apostrophe. Numbers stay numbers.
pub fn csv(text: &str) -> Cow<'_, str> {
    let text = terminal(text);
    let is_negative_number =
        text.strip_prefix('-').is_some_and(|digits| digits.chars().all(|c| c.is_ascii_digit() || c == '.'));
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula && !is_negative_number { Cow::Owned(format!("'{text}")) } else { text }
}

/// Text for an HTML or SVG element, or for a quoted attribute.
pub fn html(text: &str) -> Cow<'_, str> {
    let text = terminal_lines(text);
    if !text.contains(['&', '<', '>', '"', '\'']) {
        return text;
    }
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    Cow::Owned(escaped.replace('"', "&quot;").replace('\'', "&#39;"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_are_spelled_out() {
        assert_eq!(terminal("a\u{1b}[2Jb\n\u{9b}\u{202e}"), "a\\u{1b}[2Jb\\n\\u{9b}\\u{202e}");
        assert_eq!(terminal("徐晃's"), "徐晃's");
    }

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        assert_eq!(csv("=1+1"), "'=1+1");
        assert_eq!(csv(" @SUM(A1)"), "' @SUM(A1)");
        assert_eq!(csv("-1+cmd"), "'-1+cmd");
        assert_eq!(csv("-12.5"), "-12.5");
    }

    #[test]
    fn markup_becomes_text() {
        assert_eq!(html("<b a=\"'\">&"), "&lt;b a=&quot;&#39;&quot;&gt;&amp;");
    }
}
