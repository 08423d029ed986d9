//! One answer, worded once for every medium.

use unicode_width::UnicodeWidthStr;
use warcouncil_query::{Answer, Finding};
use warcouncil_tactics::Distribution;

use super::words::Words;
use super::{
    Art, Overlay, advice, assume, chart, danger, fight, history, kill, review, text_map, threat, units, warnings,
};
use crate::{Diagnostic, Lang, Page, Table, safe, tr};

/// What a terminal can show.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Terminal {
    /// Whether escape codes for colour may be used. Nothing is told by colour alone.
    pub colour: bool,
    /// Its columns. A map that is wider is shown in strips.
    pub width: Option<usize>,
    /// Whether long lists are shown whole.
    pub all: bool,
}

/// The most columns that a table or a paragraph takes.
const WIDTH: usize = 100;

#[derive(Clone, Debug)]
enum Block {
    Heading(String),
    Paragraph(String),
    Table(Table),
    /// A table, and the part of it that a terminal shows at first, with a note if that is less.
    Abridged {
        whole: Table,
        part: Table,
        note: Option<String>,
    },
    Map(Overlay),
    Chart(Distribution),
    /// Lines with no gap between them.
    Items(Vec<String>),
    /// Ready for each medium. In a terminal it may be nothing.
    Picture {
        text: String,
        svg: String,
    },
}

/// An answer as people read it: the result first, then maps, tables and charts.
#[derive(Clone, Debug)]
pub struct Report<'a> {
    answer: &'a Answer,
    lang: Lang,
    title: String,
    blocks: Vec<Block>,
}

impl<'a> Report<'a> {
    /// Words an answer.
    pub fn new(answer: &'a Answer, lang: Lang) -> Self {
        let mut report = Self { answer, lang, title: String::new(), blocks: Vec::new() };
        let out = &mut report;
        match &answer.finding {
            Finding::Units => units::list(out),
            Finding::Reach { unit, reach, .. } => units::reach(out, *unit, reach),
            Finding::Attackers { hex, attackers, .. } => units::attackers(out, *hex, attackers),
            Finding::Threat { hex, options, threat, trace, .. } => {
                threat::on_hex(out, *hex, *options, threat, trace.as_ref());
            }
            Finding::ThreatMap { options, map, .. } => threat::everywhere(out, *options, map),
            Finding::Fight { fight, as_game, weapons, other, .. } => {
                fight::odds(out, fight, *as_game, other.as_deref());
                fight::weapons(out, fight, weapons);
            }
            Finding::Kill { kill, given, price, .. } => kill::sequence(out, kill, *given, price.as_ref()),
            Finding::Targets { kills, .. } => kill::targets(out, kills),
            Finding::History { entries, stop, .. } => history::list(out, entries, stop.as_ref()),
            Finding::Review { reviewed, stop, .. } => review::review(out, reviewed, stop.as_ref()),
            Finding::Advice { advice, .. } => advice::turn(out, advice),
            Finding::Danger { danger, .. } => danger::by_hex(out, danger),
            Finding::Standing { kills, .. } => danger::standing(out, kills),
            Finding::Board => {
                out.set_title(tr!(lang, "The board", "棋盘"));
                out.map();
            }
            _ => out.set_title(tr!(lang, "This version cannot show this kind of answer", "此版本无法显示这类结果")),
        }
        report
    }

    /// The result, in one line. It may hold users' names as they are.
    pub(super) fn title(&self) -> &str {
        &self.title
    }

    /// The rules that are not modelled and may change the answer.
    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        warnings::lines(self.words(), &self.answer.warnings(), usize::MAX)
    }

    /// Everything, for a terminal.
    pub fn text(&self, terminal: Terminal) -> String {
        let width = terminal.width.map_or(WIDTH, |width| width.clamp(60, WIDTH));
        let paragraph = |text: &str| wrapped(&safe::terminal(text), width) + "\n";
        let bold = |text: &str| {
            let text = wrapped(&safe::terminal(text), width);
            if terminal.colour { format!("\x1b[1m{text}\x1b[0m\n") } else { format!("{text}\n") }
        };
        let mut text = bold(&self.title);
        text.extend(self.preamble().iter().map(|line| paragraph(line)));
        let mut after_heading = false;
        for block in &self.blocks {
            if matches!(block, Block::Picture { text, .. } if text.is_empty()) {
                continue;
            }
            text += if after_heading { "" } else { "\n" };
            text += &match block {
                Block::Heading(heading) => bold(heading),
                Block::Paragraph(text) => paragraph(text),
                Block::Abridged { part, note: Some(note), .. } if !terminal.all => {
                    part.text_within(width) + &paragraph(note)
                }
                Block::Table(table) | Block::Abridged { whole: table, .. } => table.text_within(width),
                Block::Map(overlay) => text_map::draw(self.words(), overlay, terminal),
                Block::Chart(hp) => chart::text(self.lang, hp),
                Block::Items(lines) => lines.iter().map(|line| format!("{}\n", safe::terminal(line))).collect(),
                Block::Picture { text, .. } => text.clone(),
            };
            after_heading = matches!(block, Block::Heading(_));
        }
        let warnings = warnings::lines(self.words(), &self.answer.warnings(), warnings::MOST_LINES);
        for (index, warning) in warnings.iter().enumerate() {
            text += if index == 0 { "\n" } else { "" };
            text += &(warning.render(self.lang, terminal.colour) + "\n");
        }
        text
    }

    /// Everything, as a self-contained page.
    pub fn html(&self) -> String {
        let (scene, lang) = (&self.answer.scene, self.lang);
        let mut page = Page::new(lang, &self.title);
        for line in self.preamble() {
            page.paragraph(line);
        }
        for warning in self.warnings() {
            page.warning(warning.message());
        }
        for block in &self.blocks {
            match block {
                Block::Heading(heading) => page.heading(heading),
                Block::Paragraph(paragraph) => page.paragraph(paragraph),
                Block::Table(table) | Block::Abridged { whole: table, .. } => page.table(table),
                Block::Map(overlay) => {
                    page.figure(&overlay.svg(scene, lang, &Art::default()));
                    page.figure(&overlay.legend(scene, lang));
                }
                Block::Chart(hp) => page.figure(&chart::hp_chart(lang, hp)),
                Block::Items(lines) => {
                    for line in lines {
                        page.paragraph(line.trim_start());
                    }
                }
                Block::Picture { svg, .. } => page.figure(svg),
            }
        }
        page.html()
    }

    fn preamble(&self) -> Vec<String> {
        let (words, scene) = (self.words(), &self.answer.scene);
        let mut lines = vec![words.setting()];
        if !scene.edits().is_empty() {
            let edits: Vec<String> = scene.edits().iter().map(|it| assume::edit(words, it)).collect();
            lines.push(tr!(self.lang, "assuming: {}", "假设：{}", edits.join("; ")));
        }
        if !scene.moves().is_empty() {
            let moves: Vec<String> = scene.moves().iter().map(|step| format!("{} -> {}", step.from, step.to)).collect();
            lines.push(tr!(self.lang, "after the moves {}", "假设已移动：{}", moves.join("; ")));
        }
        lines
    }

    pub(super) fn words(&self) -> Words<'a> {
        Words { scene: &self.answer.scene, lang: self.lang }
    }

    pub(super) fn set_title(&mut self, title: String) {
        self.title = title;
    }

    pub(super) fn heading(&mut self, text: String) {
        self.blocks.push(Block::Heading(text));
    }

    pub(super) fn paragraph(&mut self, text: String) {
        self.blocks.push(Block::Paragraph(text));
    }

    /// Adds a table, unless it is empty.
    pub(super) fn table(&mut self, table: Table) {
        if !table.is_empty() {
            self.blocks.push(Block::Table(table));
        }
    }

    /// Adds some lines, unless there are none.
    pub(super) fn items(&mut self, lines: Vec<String>) {
        if !lines.is_empty() {
            self.blocks.push(Block::Items(lines));
        }
    }

    /// Adds a picture whose text and markup are safe already.
    pub(super) fn picture(&mut self, text: String, svg: String) {
        self.blocks.push(Block::Picture { text, svg });
    }

    pub(super) fn abridged(&mut self, part: Table, note: Option<String>, whole: Table) {
        self.blocks.push(Block::Abridged { whole, part, note });
    }

    pub(super) fn map(&mut self) {
        self.blocks.push(Block::Map(Overlay::of(self.answer)));
    }

    pub(super) fn chart(&mut self, hp: &Distribution) {
        self.blocks.push(Block::Chart(hp.clone()));
    }
}

/// Breaks a text into lines, at spaces and after Chinese punctuation.
fn wrapped(text: &str, width: usize) -> String {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive([' ', '，', '。', '；', '：']) {
        match lines.last_mut().filter(|line| line.is_empty() || line.width() + word.trim_end().width() <= width) {
            Some(line) => *line += word,
            None => lines.push(word.to_owned()),
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// A table from its columns, each `english|chinese`, with a leading `>` for a column of numbers.
pub(super) fn columns(lang: Lang, titles: &[&str]) -> Table {
    Table::new(titles.iter().map(|title| {
        let align = if title.starts_with('>') { crate::Align::Right } else { crate::Align::Left };
        let (english, chinese) = title.trim_start_matches('>').split_once('|').unwrap_or_default();
        (lang.pick(english, chinese), align)
    }))
}
