-- Weapon specials that no core unit has, with filters.
local effects = {}
for i, special in ipairs {
	"damage;add=3;[filter_opponent];race=undead,orc,human;[/filter_opponent]",
	"damage;sub=2;apply_to=opponent;active_on=defense",
	"damage;multiply=1.5;[filter_self];[filter_location];terrain=!,G*^*,R*^*;[/filter_location];[/filter_self]",
	'damage;sub="(level + 1)";apply_to=opponent',
	"damage;divide=2;apply_to=defender",
	"damage;multiply=1.33;apply_to=attacker;[filter_attacker];level=2-3;[/filter_attacker]",
	"damage;value=12;[filter_defender];[filter_weapon];range=melee;[/filter_weapon];[/filter_defender]",
	"damage;value=6;cumulative=yes",
	"damage;multiply=2;backstab=yes",
	"damage;add=4;[filter_base_value];less_than=7;[/filter_base_value]",
	"damage;add=2;[filter_adjacent];adjacent=n,ne,se;count=1-3;is_enemy=no;[/filter_adjacent]",
	"damage;add=1;[filter_self];[filter_adjacent];is_enemy=yes;count=2-6;[/filter_adjacent];[/filter_self]",
	"attacks;add=1;[filter_self];[filter_location];time_of_day=chaotic,neutral;[/filter_location];[/filter_self]",
	"attacks;multiply=0.5;apply_to=opponent",
	"attacks;value=5;active_on=offense;[filter_opponent];status=poisoned,slowed;[or];canrecruit=yes;[/or];[/filter_opponent]",
	"chance_to_hit;value=80",
	"chance_to_hit;value=30;apply_to=opponent",
	"chance_to_hit;add=15;[filter_opponent];[filter_weapon];type=blade,pierce;[/filter_weapon];[/filter_opponent]",
	"chance_to_hit;multiply=1.25;apply_to=both",
	'chance_to_hit;sub=20;[filter_opponent];formula="level < other.level";[/filter_opponent]',
	"drains;value=100",
	"drains;value=25",
	"drains;value=-50",
	"heal_on_hit;value=2",
	"berserk;value=3",
	"berserk;value=2;active_on=offense",
	"swarm;swarm_attacks_min=1;swarm_attacks_max=6",
	"swarm;swarm_attacks_min=5;swarm_attacks_max=2",
	"firststrike;[filter_opponent];trait=strong,quick;[/filter_opponent]",
	"slow;active_on=defense",
	"slow;apply_to=opponent",
	"poison;[filter_opponent];[not];gender=female;[/not];[/filter_opponent]",
	"damage_type;replacement_type=fire",
	"damage_type;alternative_type=cold",
} do
	local tag, body = special:match "^([%w_]+);(.*)"
	effects[i] = ("apply_to=attack;[set_specials];mode=append;[%s];id=odd%d;%s;[/%s];[/set_specials]"):format(tag, i, body, tag)
end
deal(effects, 1 + options.seed % 2)
