//! One table, for terminals, spreadsheets and pages.

use std::fmt::Write;

use comfy_table::{CellAlignment, LineStyle, TableStyle};

use crate::safe;

/// Which edge of its column a cell keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Align {
    /// For words.
    Left,
    /// For numbers.
    Right,
}

/// Rows of text under a header. Cells may hold users' names as they are: each rendering makes them safe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    header: Vec<String>,
    aligns: Vec<Align>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// An empty table with these columns.
    pub(crate) fn new(columns: impl IntoIterator<Item = (impl Into<String>, Align)>) -> Self {
        let (header, aligns) = columns.into_iter().map(|(title, align)| (title.into(), align)).unzip();
        Self { header, aligns, rows: Vec::new() }
    }

    /// Adds a row, padded or cut to the number of columns.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        let mut cells: Vec<String> = cells.into_iter().map(Into::into).collect();
        cells.resize(self.header.len(), String::new());
        self.rows.push(cells);
    }

    /// Whether there are no rows.
    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Aligned columns for a terminal, ending in a line break.
    pub fn text(&self) -> String {
        self.for_terminal().trim_fmt() + "\n"
    }

    /// As [`Self::text`], with the cells of words broken into lines where the table would be wider than `width`.
    pub(crate) fn text_within(&self, width: usize) -> String {
        let mut table = self.for_terminal();
        table.set_content_arrangement(comfy_table::ContentArrangement::Dynamic).set_width(width as u16);
        for (column, _) in table.column_iter_mut().zip(&self.aligns).filter(|(_, align)| **align == Align::Right) {
            column.set_constraint(comfy_table::ColumnConstraint::ContentWidth);
        }
        table.trim_fmt() + "\n"
    }

    /// The same table with its last column second, where a narrow screen still shows it.
    #[cfg(feature = "plan")]
    pub(crate) fn with_last_column_second(mut self) -> Self {
        self.aligns[1..].rotate_right(1);
        for cells in self.rows.iter_mut().chain([&mut self.header]) {
            cells[1..].rotate_right(1);
        }
        self
    }

    fn for_terminal(&self) -> comfy_table::Table {
        let mut table = comfy_table::Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('-')));
        table.set_header(self.header.iter().map(|cell| safe::terminal(cell)));
        table.add_rows(self.rows.iter().map(|row| row.iter().map(|cell| safe::terminal(cell))));
        for (index, (column, align)) in table.column_iter_mut().zip(&self.aligns).enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            column.set_cell_alignment(if *align == Align::Right { CellAlignment::Right } else { CellAlignment::Left });
        }
        table
    }

    /// Comma-separated values for a spreadsheet.
    pub fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in std::iter::once(&self.header).chain(&self.rows) {
            let cells = row.iter().map(|cell| safe::csv(cell).into_owned());
            writer.write_record(cells).expect("rows are of one length, and memory takes any write");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
    }

    /// A `<table>`, in a wrapper that scrolls on narrow screens.
    pub fn html(&self) -> String {
        let row = |tag: &str, cells: &[String]| {
            let mut html = String::from("<tr>");
            for (cell, align) in cells.iter().zip(&self.aligns) {
                let class = if *align == Align::Right { " class=\"number\"" } else { "" };
                let _ = write!(html, "<{tag}{class}>{}</{tag}>", safe::html(cell));
            }
            html + "</tr>\n"
        };
        let body: String = self.rows.iter().map(|cells| row("td", cells)).collect();
        let head = row("th", &self.header);
        format!("<div class=\"table\"><table><thead>{head}</thead><tbody>\n{body}</tbody></table></div>")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_names_line_up_and_formulas_stay_text() {
        let mut table = Table::new([("unit", Align::Left), ("hp", Align::Right)]);
        table.row(["徐晃", "7"]);
        table.row(["=Grunt", "38"]);
        assert_eq!(table.text(), "unit    hp\n----------\n徐晃     7\n=Grunt  38\n");
        assert_eq!(table.csv(), "unit,hp\n徐晃,7\n'=Grunt,38\n");
    }
}
