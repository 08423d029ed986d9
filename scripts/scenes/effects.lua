-- Every kind of effect, variations, a recall list, mixed terrain and overlapping time areas.
local index = 0
for _, unit in ipairs(wesnoth.units.find_on_map { canrecruit = false }) do
	index = index + 1
	local variation = ({ "wose", "swimmer", "bat", "mounted", "drake", "troll" })[index // 7 + 1]
	if index % 7 == 0 and variation then
		local x, y, side = unit.x, unit.y, unit.side
		unit:erase()
		wesnoth.units.to_map { type = "Soulless", variation = variation, x = x, y = y, side = side }
	end
end
wesnoth.units.create { type = "Elvish Archer", gender = "female", side = 1 }:to_recall()

deal({
	"apply_to=attack;range=melee;increase_damage=25%",
	"apply_to=attack;range=ranged;increase_attacks=-60%;increase_damage=-30%",
	"apply_to=attack;type=blade,impact;set_damage=9;set_attacks=3;set_type=fire;set_name=brand",
	"apply_to=attack;increase_damage=-3;[not];range=melee;[/not]",
	"apply_to=attack;range=melee;defense_weight=0",
	"apply_to=attack;number=3-4;increase_accuracy=15;set_parry=5",
	"apply_to=attack;remove_specials=poison,magical,backstab,charge",
	"apply_to=attack;special_id=drains,slow,marksman;[set_specials];[poison];id=poison;[/poison];[/set_specials]",
	"apply_to=attack;times=per level;increase_damage=10%",
	"apply_to=remove_attacks;range=ranged",
	"apply_to=new_attack;name=sling;range=ranged;type=impact;damage=5;number=2",
	"apply_to=hitpoints;increase_total=-15%",
	"apply_to=hitpoints;set_total=55;heal_full=yes",
	"apply_to=hitpoints;set_total=133%",
	"apply_to=hitpoints;increase_total=3;times=3",
	"apply_to=hitpoints;increase_total=7;[filter];race=human,elf;[not];level=1;[/not];[/filter]",
	"apply_to=movement;increase=-50%",
	"apply_to=movement;set=9",
	"apply_to=movement;increase=-20",
	"apply_to=vision;increase=2",
	"apply_to=max_experience;increase=-35%",
	"apply_to=max_experience;set=30",
	"apply_to=max_attacks;increase=1",
	"apply_to=level;increase=1",
	"apply_to=alignment;set=liminal",
	"apply_to=zoc;value=no",
	"apply_to=zoc;value=yes",
	"apply_to=fearless",
	"apply_to=healthy",
	"apply_to=movement_costs;[movement_costs];forest=-1;hills=2;deep_water=-96;[/movement_costs]",
	"apply_to=movement_costs;replace=yes;[movement_costs];mountains=1;flat=2;unwalkable=3;[/movement_costs]",
	"apply_to=defense;[defense];forest=-10;flat=-75;village=70;deep_water=-30;[/defense]",
	"apply_to=defense;replace=yes;[defense];hills=-60;forest=-65;sand=-80;castle=20;[/defense]",
	"apply_to=resistance;[resistance];blade=-30;fire=25;pierce=-150;[/resistance]",
	"apply_to=resistance;replace=yes;[resistance];impact=55;cold=175;[/resistance]",
	"apply_to=new_ability;[abilities];[skirmisher];id=skirmisher;[/skirmisher];[/abilities]",
	"apply_to=remove_ability;[abilities];[any];id=leadership;[/any];[any];id=skirmisher;[/any];[/abilities]",
	"apply_to=status;add=unpoisonable",
	"apply_to=status;add=not_living",
	"apply_to=status;add=slowed",
	"apply_to=status;add=invulnerable",
	"apply_to=new_advancement;types=Troll",
	"apply_to=new_advancement;replace=yes;types=Lich",
}, 3)
-- The object says slowed, but the status has since worn off.
for _, unit in ipairs(wesnoth.units.find_on_map { side = 1 }) do unit.status.slowed = false end

local bases = { "Gg", "Hh", "Mm", "Wwf", "Ss", "Dd", "Aa", "Ha", "Uu", "Uh", "Ch", "Chw", "Wwr", "Hd", "Ql", "Tb", "Rr" }
local overlays = { "Fp", "Fpa", "Vh", "Vm", "Tf", "Tfi", "Bw|", "Dr", "Ii", "Em", "Wm", "Gvs", "Br|", "Eb", "Fet", "Cov" }
for _, hex in ipairs(wesnoth.map.find { include_borders = false }) do
	if random(3) == 1 then map[hex] = bases[random(#bases)] .. "^" .. overlays[random(#overlays)] end
end

local function time(bonus) return wml.tag.time { id = "bonus" .. bonus, name = "", lawful_bonus = bonus } end
wesnoth.wml_actions.time_area { id = "west", x = "1-" .. width * 2 // 3, y = "1-99", time(-30), time(10) }
wesnoth.wml_actions.time_area { id = "north", x = "1-99", y = "1-" .. height // 2, time(40), time(-15), time(5) }
