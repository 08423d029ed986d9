-- One duel for each way of filtering, calculating or overwriting.

-- A bare field of grass. Each case() puts one duel in a cell of its own; nobody can move unless the case says so.
local function field(w, h)
	for _, unit in ipairs(wesnoth.units.find_on_map {}) do unit:erase() end
	wesnoth.wml_actions.replace_map { map_data = (("Gg,"):rep(w + 1) .. "Gg\n"):rep(h + 2), expand = true, shrink = true }
	for side, x in ipairs { 1, w } do
		wesnoth.units.to_map { type = "Peasant", side = side, x = x, y = h, canrecruit = true, max_moves = 0, moves = 0 }
	end
end
local function put(id, kind, side, x, y, ...)
	local unit = wesnoth.units.create { id = id, type = kind, side = side, random_traits = false }
	unit:add_modification("object", { wml.tag.effect { apply_to = "movement", set = 0 } })
	unit:to_map(x, y)
	for _, change in ipairs { ... } do
		if type(change) == "function" then change(unit) else
			unit:add_modification("object", { wml.tag.effect(wml.parse((change:gsub(";", "\n")))) })
		end
	end
	return wesnoth.units.get(id)
end
local function special(tag, keys, id)
	return ("apply_to=attack;[set_specials];mode=append;[%s];id=%s;%s;[/%s];[/set_specials]"):format(tag, id or "test_" .. tag, keys, tag)
end
local function ability(tag, keys, id)
	return ("apply_to=new_ability;[abilities];[%s];id=%s;%s;[/%s];[/abilities]"):format(tag, id or "test_" .. tag, keys, tag)
end
local cell = 0
-- a: side 2, north. d: side 1. h and g: side 2, beside a only. b: side 2, behind d.
local function case(name, who)
	local x, y = 3 + cell % 10 * 6, 3 + cell // 10 * 6
	cell = cell + 1
	for role, at in pairs { a = { 2, x, y }, d = { 1, x, y + 1 }, h = { 2, x, y - 1 }, g = { 2, x + 1, y - 1 }, b = { 2, x, y + 2 } } do
		local spec = who[role] or (role == "a" and { "Spearman" }) or (role == "d" and { "Orcish Warrior" })
		if spec then put(name .. "/" .. role, spec[1], at[1], at[2], at[3], table.unpack(spec, 2)) end
	end
	if who.also then who.also(x, y) end
end
-- Short names, so that a case fits on a line: P is the usual attacker, and O the usual defender.
local S, A, P, O = special, ability, "Spearman", "Orcish Warrior"
local near = ";affect_self=no;[affect_adjacent];[/affect_adjacent]"
field(64, 160)
local function tested(who, filter) return S("damage", ("add=5;[%s];%s;[/%s]"):format(who, filter, who)) end
local function weapon(who, keys) return tested(who, "[filter_weapon];" .. keys .. ";[/filter_weapon]") end
local function hurt(hp) return function(unit) unit.hitpoints = hp end end
local function variable(key, value) return function(unit) unit.variables[key] = value end end

-- Active specials.
local marks = {
	plain = "", offense = "active_on=offense", defense = "active_on=defense", opponent = "apply_to=opponent",
	both = "apply_to=both", never = "[filter_self];race=elf;[/filter_self]",
}
for _, name in ipairs { "plain", "offense", "defense", "opponent", "both", "never" } do
	local mark = S("dummy", marks[name], "mark")
	case("own-" .. name, { a = { P, mark, weapon("filter_self", "special_id_active=mark") } })
	case("their-" .. name, { a = { P, weapon("filter_self", "special_id_active=mark") }, d = { O, mark } })
	case("seen-" .. name, { a = { P, weapon("filter_opponent", "special_id_active=mark") }, d = { O, mark } })
end
for _, key in ipairs {
	"special_id=mark", "special_id_active=mark", "special_type=poison", "special_type_active=poison",
	"special_active=mark", "special_active=poison",
} do
	case("weapon-" .. key, { a = { P, S("poison", "", "mark"), weapon("filter_self", key) } })
	case("ability-" .. key, { a = { P, A("poison", "", "mark"), weapon("filter_self", key) } })
	case("taught-" .. key, { a = { P, weapon("filter_self", key) }, h = { P, A("poison", near, "mark") } })
end
for _, tag in ipairs { "dummy", "skirmisher", "leadership", "resistance", "heals", "illuminates", "disable" } do
	case("no-special-" .. tag, { a = { P, A(tag, "", "mark"), weapon("filter_self", "special_id_active=mark") } })
end
case("led", { a = { P, weapon("filter_self", "special_id_active=mark") }, h = { P, A("leadership", near, "mark") } })
case("led-by-type", { a = { P, A("leadership", "", "mark"), weapon("filter_self", "special_type_active=leadership") } })
case("their-leadership", { a = { P, weapon("filter_self", "special_id_active=mark") }, d = { O, A("leadership", "", "mark") } })
if wesnoth.current_version() >= wesnoth.version "1.18" then -- 1.16 crashes on it
	case("itself", { a = { P, weapon("filter_self", "special_id_active=test_damage") } })
end
case("ward", {
	a = { P, S("dummy", "", "mark") },
	d = { O, A("resistance", "add=50;max_value=90;[filter_second_weapon];special_id_active=mark;[/filter_second_weapon]") },
})

-- [filter_wml].
for index, wml in ipairs {
	"[variables];rage=2;[/variables]", "[variables];rage=3;[/variables]", "[variables];calm=yes;[/variables]",
	"[not];[variables];rage=2;[/variables];[/not]", "[variables];[not];rage=3;[/not];[/variables]",
	"[variables];[pack];size=4;[/pack];[/variables]", "hitpoints=20", "hitpoints=21", "gender=male",
	"[modifications];[object];[effect];apply_to=movement;[/effect];[/object];[/modifications]",
	"[modifications];[trait];id=strong;[/trait];[/modifications]", "[status];poisoned=no;[/status]",
	"[variables];rage=3;[or];rage=2;[/or];[/variables]", "[variables];absent=;[/variables]",
	"[variables];glob_on_rage=*;[/variables]", "[not];[status];poisoned=yes;[/status];[/not]",
	"[variables];calm=true;[/variables]", "[variables];absent=no;[/variables]",
} do
	local marked = { O, hurt(20), variable("rage", 2), variable("calm", true), variable("pack.size", 4) }
	case("wml-" .. index, { a = { P, tested("filter_opponent", "[filter_wml];" .. wml .. ";[/filter_wml]") }, d = marked })
end

-- Places. The helper h is 2 from the defender, and a hill 3.
for index, place in ipairs {
	"radius=1;[filter];type=Mage;[/filter]", "radius=2;[filter];type=Mage;[/filter]",
	"radius=1;[filter];race=orc;[/filter]", "radius=2;terrain=Hh", "radius=3;terrain=Hh",
	"radius=3;terrain=Hh;[not];terrain=Gg;[/not]", "[not];radius=2;[filter];type=Mage;[/filter];[/not]",
	"radius=2;[not];[filter];[/filter];[/not]", "terrain=Gg;[and];radius=3;terrain=Hh;[/and]",
	"radius=2;terrain=Hh;[or];[filter];type=Mage;[/filter];[/or]", "radius=2;terrain=Gg;[filter];type=Mage;[/filter]",
	"[filter_adjacent_location];[filter];type=Spearman;[/filter];[/filter_adjacent_location]",
	"[filter_adjacent_location];terrain=Gg;count=6;[/filter_adjacent_location]",
	"[filter_adjacent_location];terrain=Hh;[/filter_adjacent_location]",
	"radius=3;terrain=Hh;[filter_radius];terrain=Hh;[/filter_radius]",
} do
	case("place-" .. index, {
		a = { P, tested("filter_opponent", "[filter_location];" .. place .. ";[/filter_location]") }, h = { "Mage" },
		also = function(x, y) wesnoth.current.map[{ x, y - 2 }] = "Hh" end,
	})
end
for index, place in ipairs { "radius=2;terrain=Ww", "[filter_adjacent_location];terrain=Ww;[/filter_adjacent_location]" } do
	local y = 148 + 4 * index
	put("border-" .. index .. "/a", P, 2, 1, y, tested("filter_self", "[filter_location];" .. place .. ";[/filter_location]"))
	put("border-" .. index .. "/d", O, 1, 1, y + 1)
	wesnoth.current.map[{ 0, y }] = "Ww"
end
case("wide-aura", { d = { O }, h = { P, A("damage", "add=5;affect_self=no;affect_enemies=yes;affect_allies=no;"
	.. "[affect_adjacent];radius=2;[/affect_adjacent]") } })

-- Formulas. The Spearman has level 1 and 36 hit points, the Orcish Warrior level 2 and 58.
for index, keys in ipairs {
	"add=(defender.level * 3)", "add=(attacker.level * 3)", "add=(other.level * 3)", "add=(student.max_hitpoints / 5)",
	"add=(round(sqrt(defender.max_hitpoints)))", "add=(defender.max_hitpoints * 0.1)", "sub=(defender.max_hitpoints * 0.05)",
	"multiply=(1.0 + (defender.level - attacker.level) * 0.5)", "divide=(defender.level)", "value=(defender.max_moves + 3)",
	"multiply=(defender.max_hitpoints / 21.0)", "value=(base_value + defender.level)", "add=(defender.wml_vars.rage * 2)",
	"add=(if(defender.level > attacker.level, 4, 1))", "add=(defender.cost)", "add=(max(attacker.level, defender.level))",
	"add=(floor(defender.level * 1.7) + ceil(attacker.level * 1.2))", "add=(self.max_hitpoints / 6)", "add=2 * 3",
	"add=(level * 3);apply_to=opponent", "add=(other.level * 3);apply_to=opponent", "add=(student.level * 3);apply_to=both",
} do
	keys = keys:gsub("^(%a+)=([^;]*)", '%1="%2"')
	local raging = { O, variable("rage", 2) }
	case("special-formula-" .. index, { a = { P, S("damage", keys) }, d = raging })
	if index <= 4 or index >= 18 then
		case("taught-formula-" .. index, { d = raging, h = { "Royal Guard", A("damage", keys .. near) } })
		case("reply-formula-" .. index, { d = { O, S("damage", keys) } })
	end
end
for index, formula in ipairs {
	"level > other.level", "level <= other.level", "max_hitpoints > other.max_hitpoints + 21", "hitpoints < max_hitpoints",
	"hitpoints < max_hitpoints * 0.3", "hitpoints <= max_hitpoints * 0.5", "hitpoints >= max_hitpoints / 2",
	"wml_vars.rage > 1", "wml_vars.absent <= 0", "wml_vars.absent = 0", "wml_vars.absent < 1", "wml_vars.absent >= 0",
} do
	local filter, wounded = 'formula="' .. formula .. '"', { O, hurt(29), variable("rage", 2) }
	case("opponent-test-" .. index, { a = { P, tested("filter_opponent", filter) }, d = wounded })
	if index <= 3 then
		for _, who in ipairs { "filter_self", "filter_attacker", "filter_defender" } do
			case(who .. "-test-" .. index, { a = { P, tested(who, filter) } })
		end
		for _, who in ipairs { "filter_student", "filter_opponent" } do
			local rule = ("add=5;[%s];%s;[/%s]"):format(who, filter, who)
			case(who .. "-taught-" .. index, { h = { "Royal Guard", A("damage", rule .. near) } })
			case(who .. "-taught-low-" .. index, { h = { "Peasant", A("damage", rule .. near) } })
		end
	end
end

for index, value in ipairs { "(student.level * 30)", "(other.max_hitpoints + level)", "(25 * (level - other.level + 1))" } do
	case("leading-formula-" .. index, { h = { "Royal Guard", A("leadership", 'value="' .. value .. '"' .. near) } })
end

-- Overwriting. Each addition is a power of two, so the damage shows which of them count.
for _, side in ipairs { "one_side", "both_sides" } do
	for kind, make in pairs { ability = A, special = S } do
		for _, whom in ipairs { "self", "opponent", "both", "attacker" } do
			local over = make("damage", "add=1;overwrite_specials=" .. side .. ";apply_to=" .. whom, "over")
			local a = { P, S("damage", "add=2", "a"), A("damage", "add=4", "b") }
			local d = { O, S("damage", "add=8;apply_to=opponent", "c"), A("damage", "add=16;apply_to=opponent", "d") }
			table.insert(whom == "opponent" and d or a, over)
			case(("over-%s-%s-%s"):format(side, kind, whom), { a = a, d = d })
		end
		for _, other in ipairs { "one_side", "both_sides" } do
			case(("overs-%s-%s-%s"):format(side, kind, other), { a = {
				P, make("damage", "add=1;overwrite_specials=" .. side, "a"), A("damage", "add=2;overwrite_specials=" .. other, "b"),
				S("damage", "add=4", "c"),
			} })
		end
	end
end
for _, whom in ipairs { "self", "both", "attacker" } do
	case("over-shared-" .. whom, {
		a = { P, A("damage", "add=1;overwrite_specials=one_side;apply_to=" .. whom, "a"), S("damage", "add=2;apply_to=both", "b") },
		d = { O, S("damage", "add=4;apply_to=both", "c"), S("damage", "add=8;apply_to=attacker", "d") },
	})
end
case("over-shared-opponent", {
	a = { P, S("damage", "add=2;apply_to=both", "b"), S("damage", "add=4;apply_to=attacker", "c") },
	d = { O, A("damage", "add=1;overwrite_specials=one_side;apply_to=opponent", "a"), S("damage", "add=8;apply_to=both", "d") },
})
for _, whom in ipairs { "both", "attacker" } do
	case("over-by-defender-" .. whom, {
		a = { P, S("damage", "add=2", "b"), S("damage", "add=4;apply_to=attacker", "c") },
		d = { O, A("damage", "add=1;overwrite_specials=one_side;apply_to=" .. whom, "a"), S("damage", "add=8;apply_to=opponent", "d") },
	})
end
for index, filter in ipairs { "race=$other_unit.race", "side=$other_unit.side", "[filter_side];side=1;[/filter_side]",
	'[filter_side];formula="gold > -5000";[/filter_side]', '[filter_side];formula="gold > 5000";[/filter_side]' } do
	for _, teacher in ipairs { P, O } do
		local aura = "add=5;affect_self=no;[affect_adjacent];[filter];" .. filter .. ";[/filter];[/affect_adjacent]"
		case("kin-" .. index .. teacher, { h = { teacher, A("damage", aura) } })
	end
end
case("over-magical", { a = { "Mage", A("chance_to_hit", "value=30;overwrite_specials=one_side") } })
case("over-out-of-range", { a = { P, S("damage", "add=2", "a"),
	A("damage", "add=1;overwrite_specials=one_side;[filter_base_value];equals=99;[/filter_base_value]") } })
