//! The frame of a report that is shared as one HTML file.

use askama::Template;

use crate::{Lang, Table};

#[derive(Clone, Debug)]
enum Block {
    Heading(String),
    Paragraph(String),
    Warning(String),
    Markup(String),
}

/// A self-contained HTML report, built from top to bottom. It has no scripts and loads nothing.
#[derive(Clone, Debug)]
pub struct Page {
    lang: Lang,
    title: String,
    blocks: Vec<Block>,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Frame<'a> {
    page: &'a Page,
}

impl Page {
    /// A report whose `title`, which should be the answer, is also its first heading.
    pub fn new(lang: Lang, title: impl Into<String>) -> Self {
        Self { lang, title: title.into(), blocks: Vec::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    /// Adds plain text.
    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// Adds plain text that stands out as a reservation.
    pub fn warning(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Warning(text.into()));
    }

    /// Adds a table.
    pub fn table(&mut self, table: &Table) {
        self.blocks.push(Block::Markup(table.html()));
    }

    /// Adds a picture. `svg` is taken as markup, so whoever drew it must have used [`crate::safe::html`].
    pub fn figure(&mut self, svg: &str) {
        self.blocks.push(Block::Markup(format!("<figure>{svg}</figure>")));
    }

    /// Adds a picture that is drawn twice, since one that is shrunk to the width of a phone cannot be read. The page
    /// then keeps to the width of such pictures.
    #[cfg(feature = "plan")]
    pub(crate) fn figure_in_two_widths(&mut self, wide: &str, narrow: &str) {
        let markup = format!(r#"<figure class="wide">{wide}</figure><figure class="narrow">{narrow}</figure>"#);
        self.blocks.push(Block::Markup(markup));
    }

    /// The whole file.
    pub fn html(&self) -> String {
        Frame { page: self }.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let mut page = Page::new(Lang::En, "24 <archers>");
        page.heading("<archers>");
        page.paragraph("<archers>");
        page.warning("<archers>");
        assert_eq!(page.html().matches("archers").count(), 5);
        assert!(!page.html().contains("<archers>"));
    }
}
