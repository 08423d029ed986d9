"""Random duels: two fighters and some bystanders, with abilities, specials, filters and effects of any kind."""

import random
from collections.abc import Sequence

from wml_tree import Tag

Keys = dict[str, object]
Choices = dict[str, Sequence[object]]

TYPES = ["Spearman", "Elvish Fighter", "Orcish Warrior", "Skeleton", "Thief", "Lieutenant", "Dwarvish Guardsman"]
TYPES += ["Ghost", "Horseman", "Elvish Shaman", "Troll", "Dune Rover", "Mage of Light", "Peasant", "Direwolf Rider"]
TERRAINS = ["Gg", "Gg", "Gg^Fp", "Hh", "Gg^Vh", "Ch", "Ww", "Uu^Ii"]
LAWFUL_BONUSES = [-25, 0, 25, 40]
DAMAGE_TYPES = ["blade", "pierce", "impact", "fire", "cold", "arcane"]
DIRECTIONS = ["n", "s", "n,s", "ne,se,s", "nw,n,ne", "n,ne,se,s,sw,nw"]
IDS = [*"aaaaabbbccddeeffgghh" * 2, "slow", "poison", "firststrike", "magical", "drains", "petrifies"]
YES_NO = ["yes", "no"]
# Where the units stand. The column of the fighters is odd.
ATTACKER, DEFENDER = (3, 3), (3, 4)
BYSTANDERS = [(3, 2), (4, 2), (2, 2), (4, 3), (2, 3), (4, 4), (2, 4), (3, 5), (3, 1)]

UNIT_TESTS: Choices = {
    "race": ["human", "elf,orc", "undead,human", ""],
    "type": ["Spearman,Thief,Troll,Ghost,Skeleton", ""],
    "type_adv_tree": ["Peasant", "Orcish Grunt,Mage"],
    "level": ["1", "0-1", "2,3", "2-9", ""],
    "side": ["1,2", "3", ""],
    "gender": ["male", "female", "female,male", ""],
    "alignment": ["lawful", "neutral", "chaotic,neutral", ""],
    "canrecruit": YES_NO,
    "role": ["attacker", "defender", "attacker,defender", ""],
    "usage": ["fighter", "scout,healer", ""],
    "trait": ["undead", "fearless,undead", ""],
    "status": ["undrainable", "not_living", "unpoisonable,marked", "petrified", ""],
    "ability": ["a,b,c", "leadership,regenerates", ""],
    "ability_type": ["leadership", "resistance,damage"],
    "has_weapon": ["sword", "spear", "claw,sword", ""],
    "formula": ["level < other.level", "hitpoints > 20", "hitpoints < max_hitpoints / 2", "moves = max_moves"]
    + ["self.level + other.level > 2", "max_hitpoints > other.max_hitpoints", "level = other.level"],
}
PLACE_TESTS: Choices = {
    "terrain": ["G*", "*^F*,H*", "!,Gg", "*^V*,C*", "G*^*", ""],
    "time_of_day": ["lawful", "chaotic", "neutral", "lawful,neutral", "liminal", ""],
    "gives_income": YES_NO,
}
WEAPON_TESTS: Choices = {
    "range": ["melee", "ranged", ""],
    "type": ["blade,pierce", "fire,cold,arcane", "impact,blade,fire"],
    "name": ["sword,spear,claw", "bow"],
    "special": ["a,b", "poison,slow", "damage,chance_to_hit", "firststrike"],
    "special_id": ["a,b", "poison,slow", "damage,magical"],
    "special_id_active": ["a,b", "c,d,e,f", "firststrike,slow,magical"],
    "special_type_active": ["poison,slow", "damage,chance_to_hit", "attacks,drains"],
    "special_active": ["a,damage"],
    "special_type": ["poison,slow", "damage,chance_to_hit"],
}
BASE_TESTS: Choices = {
    key: [0, 3, 7, 20, 60]
    for key in ("equals", "greater_than", "less_than", "greater_than_equal_to", "less_than_equal_to")
}
ATTACK_CHANGES: Choices = {
    "increase_damage": [2, -3, "25%", "-50%", -20],
    "increase_attacks": [1, -1, "50%", -5],
    "set_damage": [0, 4, 11],
    "set_attacks": [0, 1, 3],
    "set_type": DAMAGE_TYPES,
    "set_range": ["melee", "ranged"],
    "increase_accuracy": [10, -20, "50%"],
    "set_parry": [10, -10],
    "increase_parry": [15],
    "remove_specials": ["a,b", "firststrike,drains,slow,magical"],
    "defense_weight": [0, 0.5, 3],
    "set_name": ["sword", "bow"],
    "set_max_range": [0, 2],
    "increase_min_range": [1],
}
EFFECTS: dict[str, Choices] = {
    "hitpoints": {"increase_total": [5, -7, "15%", "-33%"], "set_total": [12, 40, "150%"]},
    "level": {"increase": [1, -1, "2%"], "set": [0, 3]},
    "alignment": {"set": ["lawful", "chaotic", "neutral", "liminal"]},
    "fearless": {"set": YES_NO},
    "healthy": {"set": YES_NO},
    "max_experience": {"increase": ["-20%", -30], "set": [3, 9]},
    "movement": {"increase": [1, -9, "-50%"], "set": [0, 3]},
    "status": {"add": ["undrainable", "not_living", "marked", "unslowable"], "remove": ["unpoisonable", "not_living"]},
    "remove_attacks": {"range": ["ranged"], "type": ["blade"]},
}
STATED: Choices = {"level": [0, 3], "alignment": ["liminal", "chaotic"], "max_hitpoints": [20, 70], "race": ["elf"]}
MODIFICATIONS = ["object", "object", "trait", "advancement"]
STATUSES = ["slowed", "poisoned", "poisoned", "unslowable", "unpetrifiable", "invulnerable", "unhealable", "not_moved"]
SPECIALS = ["damage", "chance_to_hit", "attacks"] * 3 + ["damage_type"] * 2
SPECIALS += ["drains", "heal_on_hit", "berserk", "swarm", "firststrike", "slow", "poison", "petrifies", "disable"]
SPECIALS += ["plague"]
ABILITIES = ["leadership", "resistance"] * 2 + ["illuminates", "heals", "regenerate"]
# The usual size of the number that each rule changes.
SCALES = {"damage": 3, "chance_to_hit": 15, "attacks": 1, "drains": 25, "heal_on_hit": 2, "leadership": 10}
SCALES["resistance"] = 15
VARIABLES: Choices = {"rage": [0, 2], "blessed": YES_NO}
FORMULAS = ["(other.level * 4)", "(self.level + other.level)", "(attacker.level * 3)", "(defender.max_hitpoints / 7)"]
FORMULAS += ["(student.level * 5)", "(if(level > other.level, 6, 2))", "(max(1, max_hitpoints / 9))", "(wml_vars.rage)"]
STRAY_FILTERS = ["filter", "filter_self", "filter_student", "filter_opponent", "filter_attacker", "filter_defender"]
STRAY_FILTERS += ["filter_adjacent", "filter_weapon", "filter_second_weapon", "filter_base_value"]
STRAY_KEYS: Choices = {
    "value": [2.5, "(level * 3 + 1)", "(10 * (level - other.level))", "(max_hitpoints / 10)", "(other.level + 1)"],
    "add": [2, 1.7, "(level)"],
    "multiply": [2, 0.005],
    "divide": [0, -2],
    "backstab": ["yes"],
    "apply_to": ["self", "opponent", "both", "blade"],
    "cumulative": ["true", "on", 1],
    "affect_allies": ["same_side", "true"],
    "affect_self": ["false", 0],
}


class Generator:
    def __init__(self, dice: random.Random, series: str) -> None:
        self.dice = dice
        # Specials that ask whether specials are active can ask about each other without end, and 1.16 then crashes.
        is_safe = series != "1.16"
        self.weapon_tests = {key: values for key, values in WEAPON_TESTS.items() if is_safe or "active" not in key}
        # Each duel has a few kinds of rule, and has them often, so that they meet.
        self.specials = dice.choices(SPECIALS, k=dice.randint(1, 3))
        self.abilities = dice.choices(ABILITIES, k=dice.randint(1, 2))

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def some(self, choices: Choices, share: float) -> Keys:
        """Each key with that chance."""
        return {key: self.dice.choice(values) for key, values in choices.items() if self.chance(share)}

    def one(self, choices: Choices) -> Keys:
        key = self.dice.choice(list(choices))
        return {key: self.dice.choice(choices[key])}

    def count(self) -> range:
        return range(self.dice.choice([0, 0, 1, 1, 2, 3]))

    def plain_filter(self, name: str, tests: Choices) -> Tag:
        tag = Tag(name, self.one(tests) if self.chance(0.85) else {})
        while self.chance(0.2):
            tag.children.append(self.plain_filter(self.dice.choice(["and", "or", "not"]), tests))
        return tag

    def unit_filter(self, name: str, depth: int = 0) -> Tag:
        tag = Tag(name, self.one(UNIT_TESTS) if self.chance(0.55) else {})
        if self.chance(0.15):
            tag.children.append(self.place_filter(depth))
        if self.chance(0.08):
            tag.children.append(self.wml_filter())
        if self.chance(0.3):
            tag.children.append(self.plain_filter("filter_weapon", self.weapon_tests))
        if depth < 2 and self.chance(0.1):
            tag.children.append(self.adjacent_filter(depth + 1, 0.5))
        while depth < 2 and self.chance(0.2):
            tag.children.append(self.unit_filter(self.dice.choice(["and", "or", "not"]), depth + 1))
        return tag

    def place_filter(self, depth: int) -> Tag:
        tag = self.plain_filter("filter_location", PLACE_TESTS)
        tag.keys |= self.some({"radius": [0, 1, 2]}, 0.35)
        if depth < 2 and self.chance(0.3):
            tag.children.append(self.unit_filter("filter", 2))
        if self.chance(0.1):
            near = self.plain_filter("filter_adjacent_location", PLACE_TESTS)
            near.keys |= self.some({"adjacent": DIRECTIONS, "count": ["0", "1", "2-6"]}, 0.5)
            tag.children.append(near)
        return tag

    def wml_filter(self) -> Tag:
        parts = [Tag("status", self.one({"undrainable": YES_NO, "unslowable": ["yes"], "not_living": ["yes"]}))]
        trait = Tag("trait", self.one({"id": ["gift", "undead"]}))
        parts += [Tag("variables", self.one(VARIABLES)), Tag("modifications", {}, [trait])]
        if self.chance(0.4):
            return Tag("filter_wml", self.one({"hitpoints": [9, 14], "gender": ["female"], "level": [1, 2]}))
        part = self.dice.choice(parts)
        return Tag("filter_wml", {}, [Tag("not", {}, [part]) if self.chance(0.3) else part])

    def adjacent_filter(self, depth: int, share: float) -> Tag:
        tag = self.unit_filter("filter_adjacent", depth)
        tag.keys |= self.some({"adjacent": DIRECTIONS, "count": ["0", "1", "1-6", "2-6"]}, share)
        tag.keys |= self.some({"is_enemy": YES_NO}, 0.5)
        return tag

    def modifier(self, tag: Tag) -> None:
        scale = SCALES[tag.name]
        amounts = [scale * times for times in (-2, -1, 0, 1, 1, 2, 3, 5)]
        changes: Choices = {"value": amounts, "add": amounts, "sub": amounts}
        changes |= {"multiply": [0, 0.5, 0.57, 1.1, 1.15, 1.333, 2, -1], "divide": [0.7, 1.15, 2, 3]}
        tag.keys |= self.one(changes) | self.some(changes, 0.1) | self.some({"cumulative": YES_NO}, 0.35)
        if self.chance(0.1):
            tag.keys |= self.one(dict.fromkeys(["value", "add", "sub"], FORMULAS))
        if self.chance(0.1):
            tag.children.append(Tag("filter_base_value", self.one(BASE_TESTS)))

    def add_stray_part(self, tag: Tag) -> None:
        """Adds a key or a filter that may belong to another kind of rule, or be spelt oddly."""
        name = self.dice.choice(STRAY_FILTERS)
        if self.chance(0.4):
            tag.keys |= self.one(STRAY_KEYS)
        elif "weapon" in name:
            tag.children.append(self.plain_filter(name, WEAPON_TESTS))
        elif name == "filter_base_value":
            tag.children.append(Tag(name, self.one(BASE_TESTS)))
        else:
            tag.children.append(self.adjacent_filter(1, 0.9) if name == "filter_adjacent" else self.unit_filter(name))

    def rule(self, name: str) -> Tag:
        """A special or an ability, with the keys of its kind."""
        tag = Tag(name, self.some({"id": IDS}, 0.92) | self.some({"name": ["a", "x"]}, 0.1))
        if name in SCALES:
            self.modifier(tag)
        own: dict[str, Choices] = {
            "berserk": {"value": [1, 2, 3, 5], "cumulative": YES_NO},
            "swarm": {"swarm_attacks_min": [0, 1, 4], "swarm_attacks_max": [1, 3, 6], "cumulative": YES_NO},
            "damage_type": {"replacement_type": DAMAGE_TYPES, "alternative_type": DAMAGE_TYPES},
            "resistance": {"max_value": [10, 30, 60, 100], "apply_to": ["blade,pierce,impact", "fire,cold,blade"]},
            "illuminates": {"value": [25, 10, -25, 40], "max_value": [25, 50, 10], "min_value": [-25, -40]},
            "heals": {"value": [4, 8, 12, -3, -8], "poison": ["slowed", "cured"]},
        }
        own["regenerate"] = own["heals"]
        tag.keys |= self.some(own.get(name, {}), 0.95 if name == "illuminates" else 0.7)
        tag.keys |= self.some({"cumulative": YES_NO}, 0.1)
        if self.chance(0.15):
            self.add_stray_part(tag)
        tag.keys |= self.some({"active_on": ["offense", "defense"] * 4 + ["both"]}, 0.2)
        return tag

    def special(self, own_filter: str) -> Tag:
        tag = self.rule(self.dice.choice(self.specials))
        tag.keys |= self.some({"apply_to": ["self", "opponent", "opponent", "both", "attacker", "defender"]}, 0.35)
        tag.keys |= self.some({"backstab": YES_NO}, 0.04)
        tag.keys |= self.some({"overwrite_specials": ["one_side", "both_sides", "none"]}, 0.08)
        for name in (own_filter, "filter_opponent", "filter_attacker", "filter_defender"):
            if self.chance(0.13):
                tag.children.append(self.unit_filter(name))
        if self.chance(0.03):
            tag.children.append(self.adjacent_filter(1, 1))
        return tag

    def ability(self, is_bystander: bool) -> Tag:
        if self.chance(0.4):
            tag = self.special("filter_student")
        else:
            tag = self.rule(self.dice.choice(self.abilities))
            for name in ("filter_weapon", "filter_second_weapon"):
                if self.chance(0.12):
                    tag.children.append(self.plain_filter(name, WEAPON_TESTS))
        tag.keys |= self.some({"affect_self": YES_NO, "affect_allies": YES_NO, "affect_enemies": ["yes"]}, 0.4)
        tag.children += [self.unit_filter(name) for name in ("filter", "filter_self") if self.chance(0.1)]
        while self.chance(0.9 if is_bystander and not tag.children else 0.35):
            filters = [self.unit_filter("filter")] if self.chance(0.25) else []
            tag.children.append(Tag("affect_adjacent", self.some({"adjacent": DIRECTIONS}, 0.25), filters))
        return tag

    def weapon(self, name: str) -> Tag:
        dice = self.dice
        keys: Keys = {"name": dice.choice(["sword", "claw", "bow"]), "range": dice.choice(["melee"] * 3 + ["ranged"])}
        keys |= {"type": dice.choice(DAMAGE_TYPES), "damage": dice.randint(0, 20), "number": dice.randint(1, 4)}
        keys |= self.some({"accuracy": [10, -30, 60], "parry": [10, -20, 70], "defense_weight": [0, 0.5, 2]}, 0.1)
        keys |= self.some({"min_range": [0, 1, 2], "max_range": [0, 1, 3]}, 0.03)
        return Tag(name, keys, [Tag("specials", {}, [self.special("filter_self") for _ in self.count()])])

    def effect(self) -> Tag:
        kind = self.dice.choice([*EFFECTS, "new_attack", "remove_ability", "resistance", "defense"] + ["attack"] * 6)
        tag = self.weapon("effect") if kind == "new_attack" else Tag("effect")
        if kind in EFFECTS:
            tag.keys |= self.one(EFFECTS[kind]) | self.some(EFFECTS[kind], 0.2)
        elif kind == "attack":
            tag = self.plain_filter("effect", WEAPON_TESTS) if self.chance(0.4) else tag
            tag.keys |= self.one(ATTACK_CHANGES) | self.some(ATTACK_CHANGES, 0.1)
            if self.chance(0.4):
                mode = self.some({"mode": ["append", "replace"]}, 0.8)
                tag.children.append(Tag("set_specials", mode, [self.special("filter_self")]))
        elif kind == "remove_ability":
            tag.children.append(Tag("abilities", {}, [Tag("heals", self.some({"id": IDS}, 0.9))]))
        elif kind != "new_attack":
            names = DAMAGE_TYPES if kind == "resistance" else ["flat", "forest", "hills", "village", "castle"]
            tag.keys |= self.some({"replace": YES_NO}, 0.6)
            tag.children.append(Tag(kind, self.some({name: [-70, -20, 10, 50, 130] for name in names}, 0.5)))
        tag.keys |= {"apply_to": kind} | self.some({"times": [0, 2, "per level", "per level"]}, 0.2)
        if self.chance(0.1):
            tests = {
                key: UNIT_TESTS[key] for key in ("race", "level", "ability", "has_weapon", "trait", "type", "side")
            }
            tag.children.append(self.plain_filter("filter", tests))
        return tag

    def unit(self, role: str, side: int, at: tuple[int, int]) -> Tag:
        dice, is_bystander = self.dice, role == "bystander"
        keys: Keys = {"type": dice.choice(TYPES), "side": side, "role": role, "x": at[0], "y": at[1]}
        keys |= self.some({"terrain": TERRAINS, "hitpoints": [1, 5, 9, 14, 18, 23, 60], "resting": YES_NO}, 0.5)
        keys |= self.some({"max_experience": [1, 4, 8], "moves": [0, 1], "canrecruit": ["yes"]}, 0.12)
        keys |= self.some({"gender": ["female"]}, 0.5 * (keys["type"] in ("Thief", "Mage of Light")))
        keys |= self.some(STATED, 0.05)
        unit = Tag("unit", keys)
        effects = [
            Tag("effect", {"apply_to": "new_ability"}, [Tag("abilities", {}, [self.ability(is_bystander)])])
            for _ in self.count()
        ]
        if not is_bystander:
            effects += [self.effect() for _ in self.count()]
            if self.chance(0.6):
                unit.children += [self.weapon("attack") for _ in range(dice.choice([1, 1, 2, 3]))]
        dice.shuffle(effects)
        if self.chance(0.15):
            unit.children.append(Tag("abilities", {}, [self.ability(is_bystander) for _ in self.count()]))
        if self.chance(0.2):
            unit.children.append(Tag("variables", self.one(VARIABLES)))
        if self.chance(0.3):
            status = dice.choice(STATUSES + ["petrified"] * is_bystander)
            unit.children.append(Tag("status", {status: "yes"}))
        unit.children.append(
            Tag("modifications", {}, [Tag(dice.choice(MODIFICATIONS), {"id": "gift"}, [it]) for it in effects])
        )
        return unit

    def duel(self) -> Tag:
        """Sides 1 and 2 are allies, and so are 3 and 4."""
        dice = self.dice
        sides = dice.choice([(1, 3), (2, 3), (3, 2), (3, 1)])
        units = [self.unit("attacker", sides[0], ATTACKER), self.unit("defender", sides[1], DEFENDER)]
        for at in dice.sample(BYSTANDERS, len(self.count())):
            units.append(self.unit("bystander", dice.choice([*sides, *sides, 1, 2, 4]), at))
        return Tag("duel", {"lawful_bonus": dice.choice(LAWFUL_BONUSES)}, units)
