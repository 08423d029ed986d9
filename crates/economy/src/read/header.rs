//! The header of a table, which says what each column holds.

use crate::Game;
use crate::time::is_unit;

const TIME_WORDS: &[&str] = &["time", "when", "at", "frame", "frames", "turn", "时间", "时刻", "帧", "回合"];
const COUNT_WORDS: &[&str] =
    &["count", "n", "num", "number", "qty", "quantity", "amount", "many", "copies", "数量", "个数"];
const ORDER_WORDS: &[&str] = &[
    "name", "order", "orders", "item", "items", "action", "what", "build", "building", "unit", "thing", "名称", "指令",
    "下令", "订单", "项目", "物品", "建造", "建筑", "单位",
];
const ASIDE_WORDS: &[&str] = &[
    "step", "row", "id", "index", "note", "notes", "comment", "comments", "cost", "income", "序号", "步骤", "备注",
    "花费", "收入",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Time,
    Count,
    Order,
    /// Row numbers, notes, stock and the like.
    Aside,
    /// It may be the times or the counts under a title that we do not know.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimiter {
    Mark(char),
    /// Any run of white space.
    Space,
    /// Two spaces or more, as in the table that `warcouncil plan` prints.
    Gap,
}

pub(super) struct Header<'text> {
    pub delimiter: Delimiter,
    pub columns: Vec<Column>,
    pub titles: Vec<&'text str>,
    /// The unit of bare times, as under `hour` or `time (h)`. Empty for ticks.
    pub unit: String,
}

impl<'text> Header<'text> {
    /// Reads `line` as a header, if it has no numbers and titles a column of orders.
    pub fn parse(game: &Game, line: &'text str) -> Option<Self> {
        if line.split(|c: char| !c.is_alphanumeric() && c != '_').any(starts_with_digit) {
            return None;
        }
        if let Some(mark) = ['\t', ';', '|', ','].into_iter().find(|&mark| line.contains(mark)) {
            return Self::split(game, line, Delimiter::Mark(mark));
        }
        let is_printed_table =
            |header: &Self| header.position(Column::Count).is_none() && header.position(Column::Order) > Some(1);
        if let Some(header) = Self::split(game, line, Delimiter::Gap).filter(is_printed_table) {
            return Some(header);
        }
        let header = Self::split(game, line, Delimiter::Space)?;
        let meant = [Column::Time, Column::Count, Column::Order].into_iter().filter_map(|kind| header.position(kind));
        // Words such as "My build" are a title, and say nothing about the lines below.
        let is_title = 2 * meant.count() <= header.columns.len();
        Some(if is_title {
            Self { columns: Vec::new(), titles: Vec::new(), unit: String::new(), ..header }
        } else {
            header
        })
    }

    pub fn position(&self, wanted: Column) -> Option<usize> {
        self.columns.iter().position(|&column| column == wanted)
    }

    fn split(game: &Game, line: &'text str, delimiter: Delimiter) -> Option<Self> {
        let mut header = Self { delimiter, columns: Vec::new(), titles: Vec::new(), unit: String::new() };
        for title in delimiter.cells(line) {
            let lower = title.to_lowercase();
            let words: Vec<_> = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
            let unit = words.iter().find(|word| is_unit(word));
            let has = |known: &[&str]| words.iter().any(|word| known.contains(word));
            let is_stock = game.find_item(title.trim_start_matches('+')).is_some();
            let kinds = [
                (Column::Time, has(TIME_WORDS) || unit.is_some()),
                (Column::Count, has(COUNT_WORDS)),
                (Column::Order, has(ORDER_WORDS)),
            ];
            // In a printed table, `unit` may well be an item of the game.
            let is_aside = has(ASIDE_WORDS) || is_stock && delimiter == Delimiter::Gap && !header.columns.is_empty();
            let column = kinds.into_iter().find(|&(kind, fits)| fits && !is_aside && header.position(kind).is_none());
            match (column, unit) {
                (Some((Column::Time, _)), Some(unit)) => header.unit = (*unit).to_owned(),
                // `Time (h)` with spaces between the columns.
                (None, Some(unit)) if delimiter == Delimiter::Space && header.columns.last() == Some(&Column::Time) => {
                    header.unit = (*unit).to_owned();
                    continue;
                }
                _ => {}
            }
            // A data frame is saved with its row numbers under no title.
            let numbers_rows = header.columns.is_empty() && matches!(title, "" | "#");
            let other = if is_aside || is_stock || numbers_rows { Column::Aside } else { Column::Unknown };
            header.columns.push(column.map_or(other, |(kind, _)| kind));
            header.titles.push(title);
        }
        header.position(Column::Order).map(|_| header)
    }
}

impl Delimiter {
    /// The cells of a row, without their quotes and outer spaces.
    pub fn cells(self, line: &str) -> Vec<&str> {
        let mut quoted = false;
        let divides = |character: char| {
            quoted ^= character == '"';
            !quoted && (self == Self::Mark(character) || self == Self::Space && character.is_whitespace())
        };
        let cells: Vec<_> = if self == Self::Gap { line.split("  ").collect() } else { line.split(divides).collect() };
        let cells = cells.into_iter().map(str::trim).filter(|cell| matches!(self, Self::Mark(_)) || !cell.is_empty());
        cells.map(|cell| cell.trim_matches('"').trim()).collect()
    }
}

pub(super) fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}
