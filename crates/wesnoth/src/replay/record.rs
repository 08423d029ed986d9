//! What a replay's file holds: the start, the commands, and perhaps a later snapshot. Chat is never read.

use std::path::Path;

use warcouncil_tactics::Hex;
use warcouncil_wml::{Node, parse_only, unpack};

use super::{Followed, Reason};
use crate::effort::{MAX_POSITION, weight};
use crate::save::bears_on_position;
use crate::script::is_among;
use crate::values::{Values, int, list};
use crate::{Error, Save};

const MAX_COMMANDS: usize = 200_000;
/// Commands that change nothing in the game.
const REMARKS: &str = "speak label clear_labels surrender rename countdown_update";

pub(super) struct Record {
    /// The scenario before its first event. Its header has the other tags of the top level.
    pub start: Save,
    /// Whether the start is the scenario as a lobby set it up, with no leader placed yet.
    pub is_from_lobby: bool,
    /// A later position, if the file has one.
    pub snapshot: Option<Node>,
    commands: Vec<Node>,
}

fn bears_on_replay(parents: &[&str], tag: &str) -> bool {
    match parents {
        [] => tag != "statistics",
        ["replay"] => tag == "command",
        ["replay", "command"] => !is_among(REMARKS, tag),
        ["replay", ..] => true,
        ["replay_start" | "scenario"] => {
            is_among("side time time_area tunnel modify_unit_type event lua menu_item variables", tag)
        }
        ["replay_start" | "scenario", "side"] => is_among("unit leader village fog_override modifications", tag),
        ["replay_start" | "scenario", ..] => tag != "ai" && tag != "animation" && !tag.ends_with("_anim"),
        ["era" | "modification"] => tag == "event",
        ["era" | "modification", ..] => true,
        ["carryover_sides_start"] => is_among("side variables menu_item", tag),
        ["carryover_sides_start", "menu_item", ..] => true,
        _ => bears_on_position(parents, tag),
    }
}

impl Record {
    pub fn read(name: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let header = unpack(bytes).and_then(|text| parse_only(&text, &bears_on_replay));
        let (mut header, file) = (header.map_err(|error| error.in_file(name))?, name.to_owned());
        let replays = header.children_mut().extract_if(.., |tag| tag.name() == "replay");
        let commands: Vec<Node> = replays.flat_map(|mut replay| std::mem::take(replay.children_mut())).collect();
        if commands.len() > MAX_COMMANDS {
            return Err(Error::TooMany { file, what: "commands", most: MAX_COMMANDS });
        } else if weight(&header) > MAX_POSITION {
            return Err(Error::TooMany { file, what: "bytes in the position", most: MAX_POSITION });
        }
        let mut take = |name: &str| {
            let index = header.children().iter().position(|tag| tag.name() == name && tag.child("side").is_some())?;
            Some(header.children_mut().remove(index))
        };
        let (own, scenario, snapshot) = (take("replay_start"), take("scenario"), take("snapshot"));
        let is_from_lobby = own.is_none();
        let Some(start) = own.or(scenario) else {
            let stop = super::Stop::new(None, 0, Reason::missing("[replay_start]"));
            return Err(Error::Unplayable { file, stop: Box::new(stop) });
        };
        Ok(Self { start: Save { file, header, snapshot: start }, is_from_lobby, snapshot, commands })
    }

    /// The actions, each with the commands that depend on it. The first is the start, which a server leaves out.
    pub fn commands(&self) -> Vec<Command<'_>> {
        let mut commands = vec![Command::default()];
        for (index, tag) in self.commands.iter().enumerate() {
            let is_checkup = |child: &&Node| child.name().starts_with("checkup");
            let Some(action) = tag.children().iter().find(|child| !is_checkup(child)) else { continue };
            if tag.flag("dependent") != Some(true) {
                let command = Command { index, line: tag.line(), action: Some(action), ..Command::default() };
                match &mut commands[..] {
                    [first] if action.name() == "start" && first.action.is_none() => *first = command,
                    _ => commands.push(command),
                }
            }
            let last = commands.len() - 1;
            let command = &mut commands[last];
            command.results.extend(tag.children().iter().filter(is_checkup).flat_map(|checkup| checkup.all("result")));
            match action.name() {
                "mp_checkup" => command.results.push(action),
                "random_seed" => command.seeds.push(action),
                "choose" => command.choices.push(action),
                "input" => command.inputs.push(action),
                _ => {}
            }
        }
        commands
    }
}

/// An action, and what the replay records about it.
#[derive(Default)]
pub(super) struct Command<'a> {
    /// Its place among all the file's commands.
    pub index: usize,
    pub line: u32,
    /// None for a start that is not written.
    pub action: Option<&'a Node>,
    pub seeds: Vec<&'a Node>,
    pub choices: Vec<&'a Node>,
    pub inputs: Vec<&'a Node>,
    pub results: Vec<&'a Node>,
}

impl Command<'_> {
    /// The last recorded value of a key.
    pub fn result(&self, key: &str) -> Option<i32> {
        self.results.iter().rev().find_map(|result| result.int(key))
    }

    /// Where a move really ended, if that is recorded.
    pub fn final_hex(&self) -> Option<Hex> {
        Some(Hex::new(self.result("final_hex_x")?, self.result("final_hex_y")?))
    }
}

pub(super) fn hex(tag: Option<&Node>) -> Followed<Hex> {
    let hex = || Some(Hex::new(tag?.int("x")?, tag?.int("y")?));
    hex().ok_or_else(|| Reason::missing("x,y"))
}

/// The hexes of a `[move]`. There is at least one.
pub(super) fn path(tag: &Node) -> Followed<Vec<Hex>> {
    let [columns, rows] = ["x", "y"].map(|key| list(tag.text(key)).map(int).collect::<Option<Vec<i32>>>());
    match columns.zip(rows) {
        Some((columns, rows)) if columns.len() == rows.len() && (1..=10_000).contains(&rows.len()) => {
            Ok(columns.into_iter().zip(rows).map(|(x, y)| Hex::new(x, y)).collect())
        }
        _ => Err(Reason::missing("x,y")),
    }
}
