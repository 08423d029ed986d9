//! Recognising the name of an order however it is typed.

use std::collections::BTreeMap;

use warcouncil_text::closest;

use super::PlanMistake;
use crate::{Game, OrderId};

/// The names, labels and plurals of a game's orders.
pub(super) struct Names<'game> {
    game: &'game Game,
    /// By folded spelling. `None` where two orders share one.
    spellings: BTreeMap<String, Option<OrderId>>,
}

impl<'game> Names<'game> {
    pub fn new(game: &'game Game) -> Self {
        let names = |id: OrderId| vec![fold(&game[id].name)];
        let labels = |id: OrderId| game[id].labels.texts().map(fold).collect();
        let inflected = |id: OrderId| {
            let plural = game[id].item.and_then(|item| game[item].plural.as_deref()).map(fold);
            [names(id), labels(id)].concat().iter().flat_map(|one| inflections(one)).chain(plural).collect()
        };
        let mut spellings = BTreeMap::new();
        // Weakest first, so that a name wins over another order's label, and a label over a plural.
        for kind in [&inflected as &dyn Fn(OrderId) -> Vec<String>, &labels, &names] {
            let mut of_kind = BTreeMap::new();
            for (spelling, id) in game.order_ids().flat_map(|id| kind(id).into_iter().map(move |one| (one, id))) {
                let known: &mut Option<OrderId> = of_kind.entry(spelling).or_insert(Some(id));
                *known = known.filter(|&other| other == id);
            }
            spellings.extend(of_kind);
        }
        Self { game, spellings }
    }

    /// The order that the whole of `text` names.
    pub fn find(&self, text: &str) -> Result<OrderId, PlanMistake> {
        // A quote inside a cell of a table is doubled.
        match self.spellings.get(&fold(text)).or_else(|| self.spellings.get(&fold(&text.replace("\"\"", "\"")))) {
            Some(&Some(id)) => Ok(id),
            Some(None) => self.game.order_named(text).ok_or_else(|| PlanMistake::AmbiguousName(text.to_owned())),
            None => {
                let orders = self.game.orders().iter();
                let known = orders.flat_map(|order| order.labels.texts().chain([order.name.as_str()]));
                Err(PlanMistake::UnknownOrder { name: text.to_owned(), closest: closest(text, known) })
            }
        }
    }

    /// The longest start of `text` that is a name and does not end inside a word.
    pub fn prefix<'text>(&self, text: &'text str) -> Option<&'text str> {
        let mut folded = String::new();
        let mut longest = None;
        for (at, character) in text.char_indices().filter(|&(_, character)| !is_filler(character)) {
            folded.extend(character.to_lowercase());
            let next =
                self.spellings.range::<str, _>((std::ops::Bound::Included(&*folded), std::ops::Bound::Unbounded));
            let Some(spelling) = next.map(|(spelling, _)| spelling).next().filter(|next| next.starts_with(&folded))
            else {
                break;
            };
            let (name, rest) = text.split_at(at + character.len_utf8());
            if *spelling == folded && ends_word(rest) {
                longest = Some(name);
            }
        }
        longest
    }
}

/// Whether a word may end before `rest`. A count such as `x3` needs no space before it.
fn ends_word(rest: &str) -> bool {
    let counted = rest.strip_prefix(['x', 'X']).is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()));
    counted || !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_')
}

fn is_filler(character: char) -> bool {
    matches!(character, ' ' | '\u{a0}' | '_' | '-')
}

/// A name without its letter case and without what stands between its words.
fn fold(name: &str) -> String {
    name.trim().chars().filter(|&character| !is_filler(character)).flat_map(char::to_lowercase).collect()
}

/// What may be the English plural or singular of a folded name.
fn inflections(name: &str) -> Vec<String> {
    let singular = name.strip_suffix('s').filter(|stem| stem.len() > 2).map(str::to_owned);
    let with_ies = name.strip_suffix('y').map(|stem| format!("{stem}ies"));
    [format!("{name}s"), format!("{name}es")].into_iter().chain(singular).chain(with_ies).collect()
}
