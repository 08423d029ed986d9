//! A player for the real game: it is shown one save after another, and says what to do.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use warcouncil_advisor::{AdviceOptions, Adviser, TurnStep};
use warcouncil_report::board::{setup_error, wesnoth_error};
use warcouncil_report::{Diagnostic, Lang, tr};
use warcouncil_tactics::{Hex, Position, Sight, View};
use warcouncil_wesnoth::{Content, GameData, Save, is_save, load_bytes};
use warcouncil_wml::Limit;

use crate::error::{Error, Result};
use crate::file_type::FileType;
use crate::{Context, Input, PositionRequest};

/// One action of a [`Bot`]. As JSON it is what `docs/advice.md` describes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "do", rename_all = "lowercase")]
#[non_exhaustive]
pub enum BotAction {
    /// A unit walks.
    Move {
        /// Where it is, as column and row.
        from: [i32; 2],
        /// Where it goes.
        to: [i32; 2],
    },
    /// A unit attacks its neighbour.
    Attack {
        /// The attacker.
        unit: [i32; 2],
        /// The defender.
        target: [i32; 2],
        /// The attacker's weapon, from 0.
        weapon: usize,
        /// The type that the attacker should become if it levels up.
        #[serde(skip_serializing_if = "Option::is_none")]
        advance: Option<String>,
    },
    /// The leader recruits.
    Recruit {
        /// The id of the type.
        #[serde(rename = "type")]
        type_id: String,
        /// The hex.
        at: [i32; 2],
    },
    /// The turn ends.
    End,
}

/// Plays whichever side is to move in the saves that it is shown. It keeps the game's data loaded between them.
#[derive(Debug)]
pub struct Bot {
    wesnoth: warcouncil_wesnoth::Options,
    adviser: Adviser,
    /// The data of the last save, and what that save asked for.
    data: Option<(Content, Arc<GameData>)>,
}

impl Bot {
    /// A bot that finds Wesnoth's files as `files` would.
    pub fn new(files: &PositionRequest, options: AdviceOptions, context: &Context) -> Self {
        Self { wesnoth: files.wesnoth_options(context), adviser: Adviser::new(options), data: None }
    }

    /// The rest of the turn, to its end. Ask again after the first attack or recruit, or an interrupted move.
    ///
    /// # Errors
    /// If the file cannot be read or holds no legal position.
    pub fn act(&mut self, save: &Input, context: &Context) -> Result<Vec<BotAction>> {
        let (name, lang) = (save.name(), context.lang);
        let bytes = save.read_bytes(Limit::FileSize.most(), context)?;
        let game = Save::from_bytes(name, &bytes).and_then(|save| {
            let content = save.content();
            let known = self.data.as_ref().filter(|(known, _)| *known == content);
            if let Some(Ok(game)) = known.map(|(_, data)| save.game(data.clone())) {
                return Ok(game);
            }
            let game = load_bytes(name, &bytes, &self.wesnoth)?;
            self.data = Some((content, game.data.clone()));
            Ok(game)
        });
        let game = game.map_err(|error| Error::one(refusal(name, &bytes, &error, lang), lang))?;
        let position = Position::new(game.setup).map_err(|error| Error::one(setup_error(lang, name, &error), lang))?;
        let Ok(view) = position.view(position.to_move(), Sight::Player) else { return Ok(vec![BotAction::End]) };
        let steps = self.adviser.plan(&view);
        let actions = (0..steps.len()).filter_map(|index| action(&view, &steps[..=index]));
        Ok(actions.chain([BotAction::End]).collect())
    }
}

/// A file that was never meant as a save is named as such, in place of the first thing in it that is not WML.
fn refusal(name: &Path, bytes: &[u8], error: &warcouncil_wesnoth::Error, lang: Lang) -> Diagnostic {
    let kind = FileType::guess(name, &warcouncil_text::decode(bytes).text);
    if is_save(bytes) || matches!(kind, FileType::Scenario | FileType::Markup) {
        return wesnoth_error(lang, error);
    }
    let name = name.display();
    Diagnostic::error(tr!(lang, "{name} is not a Wesnoth save", "{name} 不是韦诺之战的存档"))
        .hint(lang.pick("for a TOML position, use `advise`", "TOML 局面请用 `advise`"))
}

/// The last of `steps`, which begin at `view`.
fn action(view: &View, steps: &[TurnStep]) -> Option<BotAction> {
    let pair = |hex: Hex| [hex.x, hex.y];
    Some(match *steps.last()? {
        TurnStep::Move(step) => BotAction::Move { from: pair(step.from), to: pair(step.to) },
        TurnStep::Attack(attack) => {
            let unit = view.unit_at(origin(steps, attack.unit))?;
            let advance = attack.advancement.and_then(|index| unit.advancements.get(index));
            let advance = advance.filter(|form| form.type_id != unit.type_id).map(|form| form.type_id.clone());
            BotAction::Attack { unit: pair(attack.unit), target: pair(attack.target), weapon: attack.weapon, advance }
        }
        TurnStep::Recruit { choice, at } => {
            let (_, unit) = view.recruits(view.side()).find(|&(index, _)| index == choice)?;
            BotAction::Recruit { type_id: unit.type_id.clone(), at: pair(at) }
        }
        _ => return None,
    })
}

/// Where the unit that is on a hex after `steps` stood before them.
fn origin(steps: &[TurnStep], mut at: Hex) -> Hex {
    for step in steps.iter().rev() {
        if let TurnStep::Move(step) = step
            && step.to == at
        {
            at = step.from;
        }
    }
    at
}
