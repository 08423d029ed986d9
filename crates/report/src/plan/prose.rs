//! Sentences for a terminal.

use unicode_width::UnicodeWidthStr;

use crate::safe;

/// The columns of a terminal that output keeps to.
pub(super) const WIDTH: usize = 100;

/// Sentences that may hold users' names, each on lines of its own. The rest of a long one is indented.
pub(super) fn lines(sentences: impl IntoIterator<Item = String>) -> String {
    sentences.into_iter().map(|sentence| wrapped(&sentence, "", "  ")).collect()
}

/// The same as comments, for a text that can be read back as a plan.
pub(super) fn comments(sentences: impl IntoIterator<Item = String>) -> String {
    sentences.into_iter().map(|sentence| wrapped(&sentence, "# ", "#   ")).collect()
}

/// `text` in lines that begin with `first` and then with `rest`, broken at spaces and after Chinese punctuation.
pub(super) fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let (mut done, mut line, mut is_empty) = (String::new(), first.to_owned(), true);
    // A number stays with what it counts.
    let mut last = ' ';
    let ends_piece =
        |next: char| !std::mem::replace(&mut last, next).is_ascii_digit() && next == ' ' || "，。、；".contains(next);
    for piece in safe::terminal(text).split_inclusive(ends_piece) {
        if !is_empty && line.width() + piece.trim_end().width() > WIDTH {
            done += std::mem::replace(&mut line, rest.to_owned()).trim_end();
            done += "\n";
        }
        line += piece;
        is_empty = false;
    }
    done + line.trim_end() + "\n"
}
