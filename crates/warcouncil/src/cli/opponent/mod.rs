//! The link to a running game: an add-on asks through the game's log, and reads each answer from a file.

mod add_on;
mod log;

pub use add_on::AddOn;
pub use log::{Log, Question};

use crate::BotAction;

/// Tells the add-on to leave the turn to the game's AI.
pub const GIVE_UP: &str = "[give_up]\n[/give_up]\n";

/// Actions as the WML that `bridge.lua` reads. It is not preprocessed, so only quotes need care.
pub fn to_wml(actions: &[BotAction]) -> String {
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    let ends = |[x, y]: [i32; 2], [to_x, to_y]: [i32; 2]| format!("x={x}\ny={y}\nto_x={to_x}\nto_y={to_y}\n");
    let tag = |action: &BotAction| match action {
        BotAction::Move { from, to } => format!("[move]\n{}[/move]\n", ends(*from, *to)),
        BotAction::Attack { unit, target, weapon, advance } => {
            let advance = quoted(advance.as_deref().unwrap_or_default());
            format!("[attack]\n{}weapon={weapon}\nadvance={advance}\n[/attack]\n", ends(*unit, *target))
        }
        BotAction::Recruit { type_id, at: [x, y] } => {
            format!("[recruit]\nx={x}\ny={y}\ntype={}\n[/recruit]\n", quoted(type_id))
        }
        BotAction::End => "[end]\n[/end]\n".to_owned(),
    };
    actions.iter().map(tag).collect()
}
