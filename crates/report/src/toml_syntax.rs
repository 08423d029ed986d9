//! Words TOML syntax errors, and recognises the slips that other keyboards and number styles invite.

use std::ops::Range;

use warcouncil_text::ascii_twin;

use crate::{Diagnostic, Lang, Source, tr};

/// The TOML parser's phrases, longest first where one holds another.
const PHRASES: &[(&str, &str)] = &[
    ("string values must be quoted", "字符串必须加引号"),
    ("key with no value", "键缺少值"),
    ("duplicate key", "键重复"),
    ("unclosed inline table", "行内表没有闭合"),
    ("unclosed array table", "表数组的标题没有闭合"),
    ("unclosed table", "表的标题没有闭合"),
    ("unclosed array", "数组没有闭合"),
    ("invalid multi-line basic string", "多行字符串无效"),
    ("invalid multi-line literal string", "多行字符串无效"),
    ("invalid basic string", "字符串无效"),
    ("invalid literal string", "字符串无效"),
    ("invalid unquoted key", "未加引号的键无效"),
    ("unexpected key or value", "多余的键或值"),
    ("missing comma between array elements", "数组元素之间缺少逗号"),
    ("missing comma between key-value pairs", "键值对之间缺少逗号"),
    ("missing assignment between key-value pairs", "键和值之间缺少等号"),
    ("missing escaped value", "转义序列无效"),
    ("missing opening quote", "缺少左引号"),
    ("unexpected leading zero", "数字不能以 0 开头"),
    ("literal string", "字符串"),
    ("letters, numbers", "字母、数字"),
    ("newline", "换行"),
    (", expected ", "，此处应为 "),
];

impl Diagnostic {
    /// A TOML syntax error, from the parser's own `message`, with the likely cause if it is a known slip.
    pub(crate) fn toml_syntax(lang: Lang, source: Source<'_>, span: Range<usize>, message: &str) -> Self {
        if let Some((at, closer)) = left_open(source, span.start) {
            let opener = &source.text[at..=at];
            let error =
                tr!(lang, "not valid TOML: this `{opener}` is never closed", "TOML 语法错误：这个 `{opener}` 没有闭合");
            return Self::error(error).at(source, at..at + 1).hint(tr!(
                lang,
                "add the missing `{closer}`",
                "请补上 `{closer}`"
            ));
        }
        let message = message.trim();
        let worded = match lang {
            Lang::En => message.to_owned(),
            Lang::Zh => PHRASES.iter().fold(message.to_owned(), |text, (en, zh)| text.replace(en, zh)),
        };
        let error = Self::error(tr!(lang, "not valid TOML: {worded}", "TOML 语法错误：{worded}"))
            .at(source, span.clone())
            .typing_hints(lang, source, span.clone());
        match unquoted(source, span.start) {
            Some(text) if error.hints().is_empty() => {
                error.hint(tr!(lang, "put it in quotes: `\"{text}\"`", "请加上引号：`\"{text}\"`"))
            }
            _ => error,
        }
    }

    /// Adds a hint if the line at `span` has full-width punctuation or a decimal comma outside its strings.
    pub fn typing_hints(self, lang: Lang, source: Source<'_>, span: Range<usize>) -> Self {
        let code = outside_strings(&source.text[source.line_around(source.clamp(span).start)]);
        if let Some((wide, plain)) = code.chars().find_map(|c| Some((c, ascii_twin(c)?))) {
            return self.hint(match plain {
                ' ' => tr!(
                    lang,
                    "this line has a full-width or non-breaking space; type a plain space instead",
                    "这一行含有全角空格或不换行空格，请改用半角空格"
                ),
                _ => tr!(
                    lang,
                    "`{wide}` is a full-width or typographic character; type `{plain}` instead",
                    "`{wide}` 是全角字符，请改用半角的 `{plain}`"
                ),
            });
        }
        if has_comma_in_number(&code) {
            return self.hint(lang.pick(
                "a number cannot hold a comma: write a decimal comma as a point (1.5), and thousands as 1500",
                "数字中不能有逗号：小数点请写成 1.5，千位分隔符请去掉，如 1500",
            ));
        }
        self
    }
}

/// A bracket on a line above `error` that nothing closes, and what would. The parser notices only further down.
fn left_open(source: Source<'_>, error: usize) -> Option<(usize, char)> {
    let mut open = Vec::new();
    for token in toml_parser::Source::new(source.text).lex() {
        let at = token.span().start();
        match &source.text[at..token.span().end()] {
            "{" => open.push((at, '}')),
            "[" => open.push((at, ']')),
            closing @ ("}" | "]") => _ = open.pop_if(|(_, closer)| closing.starts_with(*closer)),
            _ => {}
        }
    }
    let line = source.line_around(source.clamp(error..error).start);
    open.into_iter().rfind(|&(at, _)| at < line.start)
}

/// The key in another script, or the value such as `30d`, that stands at `error` without the quotes that it needs.
fn unquoted(source: Source<'_>, error: usize) -> Option<&str> {
    let (text, at) = (source.text, source.clamp(error..error).start);
    let ends = ['=', ',', '{', '}', '[', ']', '#', '\n'];
    let start = text[..at].rfind(ends).map_or(0, |before| before + 1);
    let word = text[start..text[at..].find(ends).map_or(text.len(), |after| at + after)].trim();
    if word.contains(['"', '\'']) {
        return None;
    }
    if text[..start].ends_with('=') {
        return Some(word).filter(|word| word.contains(|c: char| c.is_alphabetic() || c == ':' || c == '/'));
    }
    let is_header = text[..start].ends_with('[');
    word.split('.').map(str::trim).find(|key| !key.is_ascii() || is_header && key.contains(' '))
}

/// The line without its comment and the contents of its strings.
fn outside_strings(line: &str) -> String {
    let mut code = String::new();
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        match c {
            '#' => break,
            '"' | '\'' => {
                let inside: String = chars.by_ref().take_while(|&next| next != c).collect();
                // A string closed by a typographic quote runs to the end of the line: that quote is the slip.
                if !line.contains(&format!("{c}{inside}{c}")) {
                    code.extend(inside.chars().filter(|next| matches!(ascii_twin(*next), Some('"' | '\''))));
                }
                code.push(c);
            }
            _ => code.push(c),
        }
    }
    code
}

/// Whether a comma stands between two digits anywhere but in an array, where it would be a separator.
fn has_comma_in_number(code: &str) -> bool {
    let mut depth = 0;
    code.as_bytes().windows(3).any(|three| {
        depth += i32::from(three[0] == b'[') - i32::from(three[0] == b']');
        depth <= 0 && three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hint(line: &str) -> String {
        Diagnostic::toml_syntax(Lang::En, Source::new("f", line), 0..1, "bad").hints().concat()
    }

    #[test]
    fn slips_are_named() {
        assert!(hint("cost ＝ 3").contains("type `=`"));
        assert!(hint("name = \"tent”").contains("type `\"`"));
        assert!(hint("cost = { gold = 1,5 }").contains("decimal comma"));
    }

    #[test]
    fn strings_comments_and_arrays_are_no_slips() {
        assert_eq!(hint("name = \"营地，1,5\" x # 注：1,5"), "");
        assert_eq!(hint("at = [1,5] x"), "");
    }
}
