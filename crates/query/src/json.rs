//! Answers as JSON. Every field here is a promise: add, but never rename or remove.

use serde_json::{Value, json};
use warcouncil_tactics::{
    Alignment, Assignment, AttackOdds, Candidate, Distribution, Fight, Fighter, Hex, Kill, Projection, Proof, Rating,
    Source, Status, Threat, ThreatOptions, TimeOfDay, Topic, Unit, Verdict, View, Warning, Weapon,
};

use crate::{Answer, Finding, Scene};

impl Answer {
    /// The answer as `docs/query.md` describes it.
    #[must_use]
    pub fn to_json(&self) -> Value {
        let view = &self.scene.view;
        let mut answer = match &self.finding {
            Finding::Board => board(&self.scene),
            Finding::Units => field("units", list(view.units(), unit)),
            Finding::Reach { unit, reach } => {
                let hexes = list(&reach.hexes, |step| json!([step.at.x, step.at.y, step.moves_left]));
                merge([field("unit", hex(*unit)), field("hexes", hexes)])
            }
            Finding::Attackers { hex: at, attackers } => json!({
                "to": hex(*at),
                "attackers": list(&attackers.units, |attacker| json!({
                    "unit": hex(attacker.unit),
                    "type": type_at(view, attacker.unit),
                    "from": list(attacker.from.iter().copied(), hex),
                })),
            }),
            Finding::Threat { hex: at, options, threat, trace } => {
                let mut answer = merge([json!({ "hex": hex(*at) }), totals(threat), settings(*options)]);
                answer["threat_units"] = counted(view, &threat.threat);
                answer["support_units"] = counted(view, &threat.support);
                if let Some(trace) = trace {
                    answer["trace"] =
                        json!({ "threat": list(&trace.threat, candidate), "support": list(&trace.support, candidate) });
                }
                answer
            }
            Finding::ThreatMap { options, map } => {
                let hexes = list(
                    &map.hexes,
                    |entry| json!({ "at": hex(entry.at), "threat": entry.threat.value(), "support": entry.support.value() }),
                );
                merge([settings(*options), field("hexes", hexes)])
            }
            Finding::Fight { fight: chosen, as_game, weapons, .. } => {
                let compared =
                    (!weapons.is_empty()).then(|| json!({ "weapons": list(weapons, |one| fight(view, one)) }));
                merge([fight(view, chosen), json!({ "as_game": as_game })].into_iter().chain(compared))
            }
            Finding::Kill { kill: best, .. } => kill(view, best),
            Finding::Targets { kills } => json!({ "targets": list(kills, |one| kill(view, one)) }),
            Finding::Danger { danger, projections } => {
                json!({ "unit": hex(danger.unit), "hexes": dangers(view, &danger.hexes, projections) })
            }
            Finding::Standing { kills, projections } => json!({ "units": dangers(view, kills, projections) }),
        };
        answer["side"] = json!(view.side().0);
        answer["warnings"] = list(&self.warnings(), warning);
        answer
    }
}

fn list<T>(items: impl IntoIterator<Item = T>, convert: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(convert).collect()
}

/// An object of one field. `json!` would copy the value, which can have a million hexes.
fn field(name: &str, value: Value) -> Value {
    Value::Object([(name.to_owned(), value)].into_iter().collect())
}

fn merge(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields =
        objects.into_iter().filter_map(|object| if let Value::Object(fields) = object { Some(fields) } else { None });
    Value::Object(fields.flatten().collect())
}

fn hex(hex: Hex) -> Value {
    json!([hex.x, hex.y])
}

fn type_at(view: &View, hex: Hex) -> Option<&str> {
    view.unit_at(hex).map(|unit| unit.type_id.as_str())
}

fn weapon_name(view: &View, hex: Hex, weapon: Option<usize>) -> Option<&str> {
    Some(&view.unit_at(hex)?.weapons.get(weapon?)?.name)
}

fn board(scene: &Scene) -> Value {
    let view = &scene.view;
    let time = |time: &TimeOfDay| json!({ "name": time.name, "lawful_bonus": time.lawful_bonus });
    let known = view.board().hexes().filter_map(|at| Some((at, scene.terrain(at)?)));
    let setting = json!({
        "name": scene.name(),
        "turn": scene.turn(),
        "to_move": view.to_move().0,
        "time_of_day": scene.time_of_day(0).map(time),
        "next_time_of_day": scene.time_of_day(1).map(time),
        "width": view.board().width,
        "height": view.board().height,
        "sides": list(scene.sides(), |side| {
            json!({ "side": side.0, "name": scene.side_name(side), "enemy": scene.is_enemy(side) })
        }),
    });
    let hexes = list(known, |(at, terrain)| {
        json!({
            "at": hex(at),
            "terrain": terrain.code,
            "class": terrain.class,
            "village": terrain.village,
            "owner": view.village_owner(at).map(|side| side.0),
            "fog": view.is_fogged(at),
        })
    });
    merge([setting, field("hexes", hexes)])
}

fn unit(unit: &Unit) -> Value {
    json!({
        "at": hex(unit.at),
        "type": unit.type_id,
        "id": unit.id,
        "name": unit.name,
        "side": unit.side.0,
        "leader": unit.leader,
        "hp": unit.hp,
        "max_hp": unit.max_hp,
        "moves": unit.moves,
        "max_moves": unit.max_moves,
        "attacks_left": unit.attacks_left,
        "level": unit.level,
        "experience": unit.experience,
        "max_experience": unit.max_experience,
        "alignment": match unit.alignment {
            Alignment::Lawful => "lawful",
            Alignment::Chaotic => "chaotic",
            Alignment::Liminal => "liminal",
            _ => "neutral",
        },
        "status": list(unit.statuses.iter(), |status: Status| json!(status.name())),
        "traits": unit.traits,
        "abilities": list(&unit.abilities, |ability| json!(ability.id)),
        "attacks": list(&unit.weapons, weapon),
    })
}

fn weapon(weapon: &Weapon) -> Value {
    json!({
        "name": weapon.name,
        "damage": weapon.damage,
        "strikes": weapon.strikes,
        "range": weapon.range,
        "type": weapon.damage_type,
        "specials": list(&weapon.specials, |special| json!(special.id)),
    })
}

fn settings(options: ThreatOptions) -> Value {
    json!({
        "rating": if options.rating == Rating::Classic { "classic" } else { "wesnoth" },
        "assign": if options.assignment == Assignment::Greedy { "greedy" } else { "best" },
        "as_saved": options.as_saved,
    })
}

fn totals(threat: &Threat) -> Value {
    json!({ "threat": threat.threat.total.value(), "support": threat.support.total.value() })
}

fn counted(view: &View, projection: &Projection) -> Value {
    list(
        &projection.counted,
        |one| json!({ "unit": hex(one.unit), "type": type_at(view, one.unit), "at": hex(one.at), "rating": one.rating.value() }),
    )
}

fn candidate(candidate: &Candidate) -> Value {
    json!({
        "pass": candidate.pass,
        "direction": candidate.direction as u8,
        "at": hex(candidate.at),
        "unit": hex(candidate.unit),
        "health": candidate.health,
        "defence": candidate.defence,
        "attack": candidate.attack,
        "village": candidate.village,
        "rating": candidate.rating.value(),
        "verdict": match candidate.verdict {
            Verdict::Counted => "counted",
            Verdict::Improved => "improved",
            Verdict::Repeated => "repeated",
            Verdict::Elsewhere => "elsewhere",
            _ => "outrated",
        },
    })
}

fn distribution(hp: &Distribution) -> Value {
    json!(hp.outcomes())
}

fn fight(view: &View, fight: &Fight) -> Value {
    json!({
        "attacker": fighter(view, &fight.attacker),
        "defender": fighter(view, &fight.defender),
        "from": hex(fight.attacker.at),
        "game_differs": fight.game_differs,
    })
}

fn fighter(view: &View, fighter: &Fighter) -> Value {
    let steps = &fighter.steps;
    json!({
        "unit": hex(fighter.unit),
        "type": type_at(view, fighter.unit),
        "weapon": fighter.weapon,
        "weapon_name": weapon_name(view, fighter.unit, fighter.weapon),
        "damage": fighter.damage,
        "strikes": fighter.strikes,
        "chance_to_hit": fighter.chance_to_hit,
        "hp": distribution(&fighter.hp),
        "death": fighter.hp.death(),
        "poisoned": fighter.poisoned,
        "slowed": fighter.slowed,
        "petrified": fighter.petrified,
        "level_up": fighter.level_up,
        "untouched": fighter.untouched,
        "steps": fighter.weapon.map(|_| json!({
            "base": steps.base,
            "after_specials": steps.after_specials,
            "time_of_day": steps.time_of_day,
            "leadership": steps.leadership,
            "damage_taken": steps.damage_taken,
            "slowed": steps.slowed,
            "exact": steps.exact,
        })),
    })
}

fn attack(view: &View, odds: &AttackOdds) -> Value {
    let attack = &odds.attack;
    json!({
        "unit": hex(attack.unit),
        "type": type_at(view, attack.unit),
        "from": hex(attack.from),
        "weapon": attack.weapon,
        "weapon_name": weapon_name(view, attack.unit, Some(attack.weapon)),
        "step_aside": attack.step_aside.map(|step| json!({ "from": hex(step.from), "to": hex(step.to) })),
        "chance": odds.chance,
        "risk": odds.risk,
        "expected_loss": odds.expected_loss,
    })
}

fn sequence(view: &View, kill: &Kill) -> Value {
    json!({
        "expected_damage": kill.expected_damage,
        "attacks": list(&kill.attacks, |odds| attack(view, odds)),
        "status": if kill.proof == Proof::Optimal { "optimal" } else { "feasible" },
        "bound": kill.bound,
    })
}

fn kill(view: &View, kill: &Kill) -> Value {
    let head = json!({ "target": hex(kill.target), "type": type_at(view, kill.target), "chance": kill.chance });
    merge([head, sequence(view, kill), json!({ "this_turn": kill.this_turn, "hp": distribution(&kill.hp) })])
}

fn dangers(view: &View, kills: &[Kill], projections: &[Threat]) -> Value {
    list(kills.iter().zip(projections), |(kill, threat)| {
        merge([json!({ "at": hex(kill.target), "death": kill.chance }), sequence(view, kill), totals(threat)])
    })
}

fn warning(warning: &Warning) -> Value {
    let (note, mut source) = (&warning.note, json!({}));
    let owner = match &warning.source {
        Source::Unit(at) => {
            source["unit"] = hex(*at);
            format!("the unit at {at}")
        }
        Source::Terrain(code) => {
            source["terrain"] = json!(code);
            format!("terrain {code}")
        }
        _ => "the scenario".to_owned(),
    };
    let topic = match note.topic {
        Topic::Movement => "movement",
        Topic::Sight => "sight",
        Topic::Combat => "combat",
        Topic::Healing => "healing",
        _ => "anything",
    };
    let message = format!("`{}` of {owner} is not fully modelled, and may change this answer", note.rule);
    merge([json!({ "message": message, "rule": note.rule, "detail": note.detail, "topic": topic }), source])
}
