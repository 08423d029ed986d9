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
/// After another column of times or counts, one with such a word is not that of the orders: `Time,Build time`.
const DERIVED_WORDS: &[&str] = &["build", "end", "finish", "finished", "done", "ready", "total", "完成", "合计"];
const SUPPLY_WORDS: &[&str] = &["supply", "pop", "population", "人口"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Time,
    Count,
    Order,
    /// The supply in use, in a game that is told by it.
    Supply,
    /// Row numbers, notes, stock and the like.
    Aside,
    /// It may be the times or the counts under a title that we do not know.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimiter {
    Mark(u8),
    /// Any run of white space.
    Space,
    /// Two spaces or more, as in the table that `warcouncil plan` prints.
    Gap,
}

pub(super) struct Title<'text> {
    pub text: &'text str,
    pub column: Column,
    /// The unit of bare times, as under `hour` or `time (h)`. Empty for ticks.
    pub unit: String,
}

pub(super) struct Header<'text> {
    pub delimiter: Delimiter,
    /// Several may be of one kind. The first is then read, and the others are compared with it.
    pub titles: Vec<Title<'text>>,
}

impl<'text> Header<'text> {
    /// Reads `line` as a header, if it has no numbers and titles a column of orders.
    pub fn parse(game: &Game, line: &'text str) -> Option<Self> {
        if line.split(|c: char| !c.is_alphanumeric() && c != '_').any(starts_with_digit) {
            return None;
        }
        if let Some(mark) = "\t;|,".bytes().find(|mark| line.as_bytes().contains(mark)) {
            return Self::split(game, line, Delimiter::Mark(mark));
        }
        let is_printed_table =
            |header: &Self| header.position(Column::Count).is_none() && header.position(Column::Order) > Some(1);
        if let Some(header) = Self::split(game, line, Delimiter::Gap).filter(is_printed_table) {
            return Some(header);
        }
        let header = Self::split(game, line, Delimiter::Space)?;
        // Words such as "My build" are a title, and say nothing about the lines below.
        let is_title = 2 * header.known_kinds() <= header.titles.len();
        Some(if is_title { Self { titles: Vec::new(), ..header } } else { header })
    }

    /// Reads the header of a table that `warcouncil plan` printed. Any word may stand in it as the name of an item.
    pub fn printed(game: &Game, line: &'text str) -> Option<Self> {
        let cells = Delimiter::Gap.row(line).cells;
        let orders = cells.iter().rposition(|title| matches!(*title, "order" | "下令"))?;
        let is_item = |title: &str| {
            game.items().iter().any(|item| {
                item.labels
                    .texts()
                    .chain([&*item.name])
                    .any(|name| name.split_whitespace().eq(title.split_whitespace()))
            })
        };
        let is_figure = |title: &&str| {
            matches!(*title, "income" | "收入") || is_item(title) || title.strip_prefix('+').is_some_and(is_item)
        };
        if !matches!(cells[0], "time" | "tick" | "时间") || !cells.get(1..orders)?.iter().all(is_figure) {
            return None;
        }
        // Any other column after the orders was added by hand, and may hold their counts.
        if !matches!(cells[orders + 1..], [] | ["now held" | "现有"]) {
            return None;
        }
        let mut titles: Vec<_> =
            cells.into_iter().map(|text| Title { text, column: Column::Aside, unit: String::new() }).collect();
        (titles[0].column, titles[orders].column) = (Column::Time, Column::Order);
        Some(Self { delimiter: Delimiter::Gap, titles })
    }

    pub fn position(&self, wanted: Column) -> Option<usize> {
        self.titles.iter().position(|title| title.column == wanted)
    }

    /// The unit of a bare time.
    pub fn unit(&self) -> &str {
        self.position(Column::Time).map_or("", |time| &self.titles[time].unit)
    }

    /// How many kinds of column that a plan is made of it has.
    pub fn known_kinds(&self) -> usize {
        let kinds = [Column::Time, Column::Count, Column::Order, Column::Supply];
        kinds.into_iter().filter_map(|kind| self.position(kind)).count()
    }

    fn split(game: &Game, line: &'text str, delimiter: Delimiter) -> Option<Self> {
        let mut header = Self { delimiter, titles: Vec::new() };
        for text in delimiter.row(line).cells {
            let title = header.next_title(game, text);
            match header.titles.last_mut() {
                // `Time (h)` with spaces between the columns.
                Some(last)
                    if delimiter == Delimiter::Space
                        && (last.column, title.column) == (Column::Time, Column::Time)
                        && !title.unit.is_empty()
                        && (last.unit.is_empty() || text.starts_with(['(', '['])) =>
                {
                    last.unit = title.unit;
                }
                _ => header.titles.push(title),
            }
        }
        header.set_aside_derived(Column::Time);
        header.set_aside_derived(Column::Count);
        header.set_aside_supply_held(game);
        header.position(Column::Order).map(|_| header)
    }

    fn next_title(&self, game: &Game, text: &'text str) -> Title<'text> {
        let has = |known: &[&str]| has_word(text, known);
        let unit = words(text).find(|word| is_unit(word));
        let item = game.find_item(text.trim_start_matches('+'));
        let is_supply = has(SUPPLY_WORDS) && words(text).count() == 1 || item.is_some() && item == game.supply();
        let kinds = [
            (Column::Time, has(TIME_WORDS) || unit.is_some()),
            (Column::Count, has(COUNT_WORDS)),
            (Column::Order, has(ORDER_WORDS)),
            (Column::Supply, is_supply && game.supply().is_some()),
        ];
        // In a printed table, `unit` may well be an item of the game. So is `Rangers at dawn` in any table.
        let is_printed = self.delimiter == Delimiter::Gap && !self.titles.is_empty();
        let is_aside = has(ASIDE_WORDS) || item.is_some() && (is_printed || !is_supply && words(text).count() > 1);
        let fitting = kinds.into_iter().filter(|&(_, fits)| fits && !is_aside).map(|(kind, _)| kind);
        // A data frame is saved with its row numbers under no title.
        let numbers_rows = self.titles.is_empty() && matches!(text, "" | "#");
        let is_known = is_aside || item.is_some() || numbers_rows || is_supply;
        let column = fitting.min_by_key(|&kind| self.position(kind).is_some());
        let column = column.unwrap_or(if is_known { Column::Aside } else { Column::Unknown });
        Title { text, column, unit: unit.unwrap_or_default() }
    }

    /// The CSV of a plan has the time and then every stock. Its supply is what is held, and not what is in use.
    fn set_aside_supply_held(&mut self, game: &Game) {
        let is_stock = |title: &Title<'_>| title.column == Column::Aside && game.find_item(title.text).is_some();
        if self.position(Column::Time) == Some(0) && self.titles.iter().any(is_stock) {
            for title in self.titles.iter_mut().filter(|title| title.column == Column::Supply) {
                title.column = Column::Aside;
            }
        }
    }

    fn set_aside_derived(&mut self, kind: Column) {
        let is_derived = |title: &Title<'_>| has_word(title.text, DERIVED_WORDS);
        if self.titles.iter().any(|title| title.column == kind && !is_derived(title)) {
            let later = self.titles.iter_mut().filter(|title| title.column == kind).skip(1);
            for title in later.filter(|title| is_derived(title)) {
                title.column = Column::Aside;
            }
        }
    }
}

/// The words of a title, in lower case.
fn words(title: &str) -> impl Iterator<Item = String> {
    title.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn has_word(title: &str, known: &[&str]) -> bool {
    words(title).any(|word| known.contains(&&*word))
}

pub(super) fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}
