//! What the subcommands about a position have in common: their options, and the way from a question to its output.

use std::path::{Path, PathBuf};
use std::time::Duration;

use warcouncil_query::{Answer, Edit, PLAYS, Question, Request};
use warcouncil_report::board::{Report, Terminal};
use warcouncil_tactics::{Moment, Move, Play, SideId, Sight};

use crate::cli::console::Console;
use crate::cli::failure::Result;
use crate::cli::files;
use crate::cli::usage::{edits, values};
use crate::{Input, LoadedPosition, PositionRequest};

/// Where Wesnoth's files are.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Wesnoth's files")]
pub struct WesnothArgs {
    /// The game's data folder, even of another version [default: WESNOTH_DATA, else found by the save's version]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,

    /// The folder of your add-ons [default: found]
    #[arg(long, value_name = "DIR")]
    add_ons: Option<PathBuf>,
}

impl WesnothArgs {
    /// For the position in a file, or else the built-in example.
    pub fn request(&self, position: Option<&Path>) -> PositionRequest {
        let from_environment =
            || std::env::var_os("WESNOTH_DATA").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        PositionRequest {
            file: position.map(Input::path),
            data: self.data.clone().or_else(from_environment),
            any_version: self.data.is_some(),
            add_ons: self.add_ons.clone(),
        }
    }
}

/// The position, who asks about it, and how they want the answer.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct BoardArgs {
    /// A Wesnoth save or replay, or a TOML position [default: the built-in example]
    position: Option<PathBuf>,

    /// The side that asks, and whose eyes are used [default: the side to move]
    #[arg(long, value_name = "N", value_parser = values::side)]
    side: Option<SideId>,

    /// The start of that side's turn in a replay or a save; with :N, after N actions
    #[arg(long, value_name = "TURN:SIDE", value_parser = values::moment)]
    when: Option<Moment>,

    /// Suppose this, before any move: X,Y:dead, X,Y:hp=12:slowed or X,Y:add=TYPE:side=N; it can be repeated
    #[arg(long, value_name = "X,Y:WHAT", value_parser = edits::edit)]
    assume: Vec<Edit>,

    /// Make this move first; repeat it to try a whole line
    #[arg(long = "move", value_name = "X,Y:X,Y", value_parser = values::step)]
    moves: Vec<Move>,

    /// Look through fog and ambush, to review a finished game
    #[arg(long)]
    see_all: bool,

    /// Print the answer as JSON, as `query` gives it
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    files: WesnothArgs,
}

/// The options of a question that is answered by a search.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct BoardSearchArgs {
    /// Stop with the best found and a true bound after this long [default: 2 for danger, 10 for kill]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    time_limit: Option<Duration>,

    /// How attackers play: their whole turn at its best, or a fixed sequence [default: best, but fixed with --json]
    #[arg(long, value_name = "HOW", value_parser = values::choice(PLAYS), ignore_case = true)]
    play: Option<Play>,

    /// List every hex and every step, not only the first few
    #[arg(long)]
    all: bool,

    /// Also write the answer, with its pictures, as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl BoardArgs {
    pub fn load(&self, console: Console) -> Result<LoadedPosition> {
        Ok(self.files.request(self.position.as_deref()).load(&console.context())?)
    }

    pub fn request(&self, question: Question) -> Request {
        let mut request = Request::new(question);
        request.side = self.side;
        request.when = self.when;
        request.assume = self.assume.clone();
        request.moves = self.moves.clone();
        request.sight = if self.see_all { Sight::All } else { Sight::Player };
        request
    }

    /// Loads the position, asks, and prints the answer.
    pub fn ask(&self, question: Question, console: Console) -> Result {
        self.answer(&self.load(console)?, &self.request(question), None, console)
    }

    /// As [`Self::ask`], within a time limit.
    pub fn search(&self, question: Question, search: &BoardSearchArgs, console: Console) -> Result {
        let mut request = self.request(question);
        request.time_limit = search.time_limit;
        request.play = search.play.unwrap_or(if self.json { Play::Fixed } else { Play::Best });
        request.price = (!self.json).then_some(true);
        self.answer(&self.load(console)?, &request, search.html.as_deref(), console.listing_all(search.all))
    }

    /// Prints the answer to a request, and writes it to `html` too if that is given.
    pub fn answer(
        &self,
        position: &LoadedPosition,
        request: &Request,
        html: Option<&Path>,
        console: Console,
    ) -> Result {
        Output { json: self.json, html }.show(position, console, || position.ask(request, &console.context()))
    }
}

/// Where an answer goes.
pub struct Output<'a> {
    pub json: bool,
    pub html: Option<&'a Path>,
}

impl Output<'_> {
    /// Asks, once it is known that the answer can be written, and shows the answer.
    pub fn show(
        self,
        position: &LoadedPosition,
        console: Console,
        ask: impl FnOnce() -> std::result::Result<Answer, crate::Error>,
    ) -> Result {
        let (lang, html) = (console.lang, self.html);
        let inputs: Vec<&Path> = position.paths().iter().map(PathBuf::as_path).collect();
        if let Some(path) = html {
            files::check_output(path, &inputs, lang)?;
        }
        let answer = ask()?;
        if let Some(path) = html {
            files::write_whole(path, &Report::new(&answer, lang).html(), &inputs, lang)?;
        }
        if self.json {
            return console.print_json(&answer);
        }
        let mut terminal = Terminal::default();
        terminal.colour = console.colour();
        terminal.width = console.width();
        terminal.all = console.lists_all;
        console.print(&Report::new(&answer, lang).text(terminal))
    }
}
