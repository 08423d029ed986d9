//! The header of a table, which says what each column holds.

use crate::time::is_unit;

const TIME_WORDS: &[&str] = &["time", "when", "at", "frame", "frames", "turn", "时间", "时刻", "帧", "回合"];
const COUNT_WORDS: &[&str] = &["count", "n", "number", "qty", "quantity", "amount", "many", "数量", "个数"];
const ORDER_WORDS: &[&str] = &[
    "name", "order", "orders", "item", "action", "what", "build", "building", "unit", "名称", "指令", "下令", "订单",
    "项目", "建造", "单位",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Time,
    Count,
    Order,
    /// Notes, stock and the like.
    Other,
}

pub(super) struct Header {
    /// A space stands for any run of white space.
    pub delimiter: char,
    pub columns: Vec<Column>,
    /// The unit of bare times, as under `hour` or `time (h)`. Empty for ticks.
    pub unit: String,
}

impl Header {
    /// Reads `line` as a header, if it has no digits and titles a column of orders.
    pub fn parse(line: &str) -> Option<Self> {
        if line.contains(|character: char| character.is_ascii_digit()) {
            return None;
        }
        let delimiter = ['\t', ';', '|', ','].into_iter().find(|&one| line.contains(one)).unwrap_or(' ');
        let mut header = Self { delimiter, columns: Vec::new(), unit: String::new() };
        for cell in cells(line, delimiter) {
            let title = cell.to_lowercase();
            let words: Vec<_> = title.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
            let unit = words.iter().find(|word| is_unit(word));
            let has = |known: &[&str]| words.iter().any(|word| known.contains(word));
            let kinds = [
                (Column::Time, has(TIME_WORDS) || unit.is_some()),
                (Column::Count, has(COUNT_WORDS)),
                (Column::Order, has(ORDER_WORDS)),
            ];
            let column = kinds.into_iter().find(|(kind, fits)| *fits && !header.columns.contains(kind));
            match (column, unit) {
                (Some((Column::Time, _)), Some(unit)) => header.unit = (*unit).to_owned(),
                // `Time (h)` with spaces between the columns.
                (None, Some(unit)) if delimiter == ' ' && header.columns.last() == Some(&Column::Time) => {
                    header.unit = (*unit).to_owned();
                    continue;
                }
                _ => {}
            }
            header.columns.push(column.map_or(Column::Other, |(kind, _)| kind));
        }
        header.columns.contains(&Column::Order).then_some(header)
    }
}

/// The cells of a row, without their quotes and outer spaces.
pub(super) fn cells(line: &str, delimiter: char) -> Vec<&str> {
    let mut quoted = false;
    let cells = line.split(|character: char| {
        quoted ^= character == '"';
        !quoted && (character == delimiter || delimiter == ' ' && character.is_whitespace())
    });
    let cells = cells.filter(|cell| delimiter != ' ' || !cell.is_empty());
    cells.map(|cell| cell.trim().trim_matches('"').trim()).collect()
}
