//! `when` tables: the conditions under which a special or an ability applies.

use warcouncil_tactics::ranges::RADIUS;
use warcouncil_tactics::{Condition, Direction, MAX_SIDES, Relation, SideId, Status};

use crate::Name;
use crate::formula::formula;
use crate::map::Map;
use crate::node::{Fields, Node};

const DIRECTIONS: [(&str, Direction); 6] = [
    ("n", Direction::North),
    ("ne", Direction::NorthEast),
    ("se", Direction::SouthEast),
    ("s", Direction::South),
    ("sw", Direction::SouthWest),
    ("nw", Direction::NorthWest),
];

/// The `when` of a table; without one, a condition that always holds.
pub fn when(fields: &mut Fields<'_>, map: &Map) -> Condition {
    fields.get("when").and_then(|node| condition(node, map)).unwrap_or_default()
}

/// The `directions` of a table; without them, all six.
pub fn directions(fields: &mut Fields<'_>) -> Vec<Direction> {
    fields.get("directions").map_or(Direction::ALL.into(), |node| node.each(|node| node.choice(&DIRECTIONS)))
}

pub fn status(node: Node<'_>) -> Option<Status> {
    Status::from_name(node.text()?).or_else(|| node.unknown(Name::Value, Status::ALL.iter().map(|known| known.name())))
}

/// Every key of the table must hold.
fn condition(node: Node<'_>, map: &Map) -> Option<Condition> {
    let mut fields = node.fields()?;
    let inner = |node| condition(node, map);
    let terrains = |node: Node<'_>| Some(map.called(node.text()?, node.span(), node));
    let side = |node: Node<'_>| node.int(1..=MAX_SIDES as i32).map(|side| SideId(side as u8));
    let mut parts = Vec::new();
    let mut add = |key, read: &dyn Fn(Node<'_>) -> Option<Condition>| parts.extend(fields.get(key).and_then(read));
    add("not", &|node| Some(Condition::Not(Box::new(condition(node, map)?))));
    add("all", &|node| Some(Condition::All(node.each(|node| condition(node, map)))));
    add("any", &|node| Some(Condition::Any(node.each(|node| condition(node, map)))));
    add("terrain", &|node| Some(Condition::OnTerrain(node.each(terrains).concat())));
    add("hexes", &|node| Some(Condition::OnHex(node.hexes(&map.board))));
    add("lawful_bonus", &|node| node.range().map(Condition::LawfulBonus));
    add("level", &|node| node.range().map(Condition::Level));
    add("hp", &|node| node.range().map(Condition::HitPoints));
    add("status", &|node| status(node).map(Condition::Is));
    add("side", &|node| Some(Condition::OfSide(node.each(side))));
    add("tag", &|node| Some(Condition::Tagged(node.each(Node::string))));
    add("unmoved", &|node| whether(node, Condition::Unmoved));
    add("lower_level", &|node| whether(node, Condition::LowerLevel));
    add("flanked", &|node| whether(node, Condition::Flanked));
    add("attacking", &|node| whether(node, Condition::Attacking));
    add("armed", &|node| whether(node, Condition::Armed));
    add("adjacent", &|node| adjacent(node, map));
    add("weapon_name", &|node| Some(Condition::WeaponNamed(node.each(Node::string))));
    add("weapon_range", &|node| Some(Condition::WeaponRange(node.each(Node::string))));
    add("weapon_type", &|node| Some(Condition::WeaponType(node.each(Node::string))));
    add("weapon_special", &|node| Some(Condition::WeaponSpecial(node.each(Node::string))));
    add("active_special", &|node| {
        Some(Condition::ActiveSpecial { names: node.each(Node::string), of_abilities: true })
    });
    add("active_weapon_special", &|node| {
        Some(Condition::ActiveSpecial { names: node.each(Node::string), of_abilities: false })
    });
    add("formula", &|node| formula(node).map(Condition::Formula));
    add("hp_below", &|node| formula(node).map(Condition::HitPointsBelow));
    add("within", &|node| within(node, map));
    parts.extend(fields.get("opponent").and_then(inner).map(|test| Condition::Opponent(Box::new(test))));
    Some(if parts.len() > 1 { Condition::All(parts) } else { parts.pop().unwrap_or_default() })
}

fn whether(node: Node<'_>, test: Condition) -> Option<Condition> {
    Some(if node.flag()? { test } else { Condition::Not(Box::new(test)) })
}

fn within(node: Node<'_>, map: &Map) -> Option<Condition> {
    let mut fields = node.fields()?;
    let condition = Box::new(when(&mut fields, map));
    Some(Condition::Within { radius: fields.required("radius")?.int(RADIUS)? as u32, condition })
}

fn adjacent(node: Node<'_>, map: &Map) -> Option<Condition> {
    let mut fields = node.fields()?;
    let relations = [("any", Relation::Any), ("enemy", Relation::Enemy), ("friend", Relation::Friend)];
    Some(Condition::Adjacent {
        directions: directions(&mut fields),
        relation: fields.get("relation").and_then(|node| node.choice(&relations)).unwrap_or(Relation::Any),
        condition: Box::new(when(&mut fields, map)),
        count: fields.get("count").and_then(Node::range).unwrap_or(1..=6),
    })
}
