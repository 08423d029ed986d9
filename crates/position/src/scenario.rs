//! The top level of a position file: time, and putting the parts together.

use std::path::PathBuf;

use warcouncil_tactics::ranges::PERCENT;
use warcouncil_tactics::{
    Corpse, Luck, MAX_SIDES, MAX_UNITS, Position, Schedule, Setup, SetupError, SideId, TimeArea, TimeOfDay, Tunnel,
};

use crate::condition::when;
use crate::game::Game;
use crate::map::Map;
use crate::node::{Fields, Node};
use crate::rules::{Rules, definitions, note, script};
use crate::sides::{Player, side};
use crate::units::Types;
use crate::{ErrorKind, FORMAT, Name, Options, PositionFile};

/// The usual day, for a `[time]` that lists no times of its own.
const USUAL_DAY: [(&str, i32); 6] =
    [("dawn", 0), ("morning", 25), ("afternoon", 25), ("dusk", 0), ("first watch", -25), ("second watch", -25)];

pub fn read(source: &str, mut root: Fields<'_>, options: &Options) -> Option<PositionFile> {
    if let Some(node) = root.get("format")
        && let Some(found) = node.int(1..=i32::MAX).filter(|&found| found > FORMAT)
    {
        node.fail::<()>(ErrorKind::NewerFormat { found });
        return root.abandon();
    }
    let Some(MapAndGame { map, game, map_file }) = map_and_game(source, &mut root, options) else {
        for key in OTHER_KEYS.split(' ') {
            root.get(key);
        }
        return None;
    };
    let (specials, abilities) = (definitions(&mut root, "special"), definitions(&mut root, "ability"));
    let types = Types { rules: Rules { map, specials, abilities }, definitions: definitions(&mut root, "type"), game };
    let own_types = types.check();
    let units = root.get("unit");
    let setup = setup(&mut root, &types, units);
    let focus = root.get("focus").and_then(|node| node.hex(&setup.board));
    let reader = root.reader;
    drop(root);
    if !reader.is_clean() {
        return None;
    }
    let places: Vec<_> =
        setup.units.iter().map(|unit| unit.at).zip(units.map(Node::list).unwrap_or_default()).collect();
    let position = Position::new(setup).map_err(|error| {
        let at = match error {
            SetupError::SharedHex { at } | SetupError::OutOfRange { unit: Some(at), .. } => Some(at),
            _ => None,
        };
        let span = places.iter().rfind(|(hex, _)| Some(*hex) == at).map(|(_, node)| node.span());
        reader.report(span.unwrap_or_default(), ErrorKind::Setup(error));
    });
    let translations = [("zh".to_owned(), reader.chinese.take())].into();
    Some(PositionFile {
        position: position.ok()?,
        focus,
        types: own_types,
        map_file,
        translations,
        #[cfg(feature = "wesnoth")]
        game: types.game.map(|game| game.data),
    })
}

/// The map and the game's data, which are read first because the other keys refer to them.
struct MapAndGame {
    map: Map,
    game: Option<Game>,
    map_file: Option<PathBuf>,
}

fn map_and_game(source: &str, root: &mut Fields<'_>, options: &Options) -> Option<MapAndGame> {
    let (series, file) = (root.get("wesnoth"), root.get("map_file"));
    let drawing = if file.is_some() { root.get("map") } else { root.required("map") };
    let terrain = if series.or(file).is_some() { root.get("terrain") } else { root.required("terrain") };
    if file.is_some()
        && let Some(own) = drawing.or(terrain)
    {
        return own
            .fail(ErrorKind::Conflict { key: if drawing.is_some() { "map" } else { "terrain" }, other: "map_file" });
    }
    let game = match series.or(file) {
        Some(asker) => Some(Game::load(series, asker, options)?),
        None => None,
    };
    let (map, map_file) = match (file, terrain) {
        (Some(file), _) => game.as_ref()?.map_file(file, options).map(|(map, path)| (map, Some(path)))?,
        (None, Some(terrain)) => (Map::drawn(source, drawing?, terrain)?, None),
        (None, None) => (game.as_ref()?.drawn(source, drawing?)?, None),
    };
    Some(MapAndGame { map, game, map_file })
}

/// The keys that cannot be read without a map, but are no mistake when there is none.
const OTHER_KEYS: &str = "name turn opening_turn luck abilities_first to_move focus liminal_bonus \
    liminal_penalty time time_area side special ability type unit unmodelled script tunnel wesnoth_quirks last_turn corpse";

fn setup<'a>(root: &mut Fields<'a>, types: &Types<'a>, units: Option<Node<'a>>) -> Setup {
    let board = &types.rules.map.board;
    let listed = root.get("side").map(|node| node.each(|node| Some(side(node, types).unwrap_or_default())));
    let units = units.map(Node::list).unwrap_or_default();
    let mut setup = Setup::new(board.clone(), Vec::new());
    if units.len() > MAX_UNITS {
        units[MAX_UNITS].fail::<()>(ErrorKind::Setup(SetupError::TooManyUnits { count: units.len() }));
    } else {
        let most = listed.as_ref().map_or(MAX_SIDES, |sides: &Vec<Player>| sides.len().min(MAX_SIDES));
        setup.units = units.into_iter().filter_map(|node| types.unit(node, most)).collect();
    }
    let highest = setup.units.iter().map(|unit| usize::from(unit.side.0)).fold(2, usize::max);
    for (number, player) in (1..=u8::MAX).cycle().zip(listed.unwrap_or_else(|| vec![Player::default(); highest])) {
        player.join(SideId(number), &mut setup);
    }
    setup.corpses = root.each("corpse", |node| corpse(node, types));
    setup.last_turn = root.int("last_turn", 1..=1_000_000).map(|turn| turn as u32);
    setup.to_move = SideId(root.int("to_move", 1..=setup.sides.len().min(MAX_SIDES) as i32).unwrap_or(1) as u8);
    setup.turn = root.int("turn", 1..=1_000_000).unwrap_or(1) as u32;
    root.update("opening_turn", &mut setup.opening_turn, Node::flag);
    root.update("wesnoth_quirks", &mut setup.wesnoth_quirks, Node::flag);
    root.update("abilities_first", &mut setup.abilities_first, Node::flag);
    root.update("luck", &mut setup.luck, |node| {
        node.choice(&[("independent", Luck::Independent), ("biased", Luck::Biased)])
    });
    root.update("name", &mut setup.name, Node::label);
    root.update("liminal_bonus", &mut setup.liminal_bonus, |node| node.int(PERCENT));
    root.update("liminal_penalty", &mut setup.liminal_penalty, Node::flag);
    root.update("time", &mut setup.schedule, |node| Some(schedule(&mut node.fields()?)));
    setup.time_areas = root.each("time_area", |node| {
        let mut fields = node.fields()?;
        let schedule = schedule(&mut fields);
        Some(TimeArea::new(fields.required("hexes")?.hexes(board), schedule))
    });
    setup.notes = root.each("unmodelled", note);
    setup.scripts = root.each("script", |node| script(node, &types.rules.map));
    setup.tunnels = root.each("tunnel", |node| tunnel(node, &types.rules.map));
    setup
}

fn tunnel(node: Node<'_>, map: &Map) -> Option<Tunnel> {
    let mut fields = node.fields()?;
    let [from, to] =
        ["from", "to"].map(|key| fields.required(key).map(|node| node.hexes(&map.board)).unwrap_or_default());
    let mut tunnel = Tunnel::new(from, to);
    fields.update("needs_free_entrance", &mut tunnel.needs_free_entrance, Node::flag);
    fields.update("needs_free_exit", &mut tunnel.needs_free_exit, Node::flag);
    tunnel.condition = when(&mut fields, map);
    Some(tunnel)
}

fn corpse<'a>(node: Node<'a>, types: &Types<'a>) -> Option<Corpse> {
    let mut fields = node.fields()?;
    let condition = when(&mut fields, &types.rules.map);
    let mut corpse = Corpse::new(types.fresh(fields.required("type")?)?);
    corpse.condition = condition;
    Some(corpse)
}

fn schedule(fields: &mut Fields<'_>) -> Schedule {
    let time = |node: Node<'_>| {
        let mut fields = node.fields()?;
        let lawful_bonus = fields.int("lawful_bonus", PERCENT).unwrap_or(0);
        Some(TimeOfDay::new(fields.required("name")?.label()?, lawful_bonus))
    };
    let usual = || USUAL_DAY.iter().map(|&(name, bonus)| TimeOfDay::new(name, bonus)).collect();
    let times: Vec<TimeOfDay> = fields.get("cycle").map_or_else(usual, |node| node.each(time));
    let current = fields.get("now").and_then(|node| {
        if node.raw().is_integer() {
            return node.int(1..=times.len().max(1) as i32).map(|place| place as usize - 1);
        }
        let (name, names) = (node.text()?, times.iter().map(|time| time.name.as_str()));
        names.clone().position(|known| known == name).or_else(|| node.unknown(Name::TimeOfDay, names))
    });
    Schedule::new(times, current.unwrap_or(0))
}
