-- Abilities that no core unit has, with filters.
local effects = {}
local around = ";[affect_adjacent];[/affect_adjacent]"
for i, ability in ipairs {
	"leadership;value=15;affect_self=no;affect_allies=yes" .. around,
	"leadership;value=-20;affect_self=no;affect_allies=no;affect_enemies=yes" .. around,
	"leadership;value=40;affect_self=no;[affect_adjacent];adjacent=n,ne,se;[/affect_adjacent]",
	"leadership;value=10;cumulative=yes" .. around,
	"leadership;value=30;[filter_weapon];range=ranged;[/filter_weapon]" .. around,
	"leadership;add=20;[filter];[filter_location];terrain=G*,G*^*;[/filter_location];[/filter]",
	"resistance;add=20;max_value=50;apply_to=blade,fire;affect_self=no" .. around,
	"resistance;sub=25;max_value=99;active_on=offense",
	"resistance;add=30",
	"resistance;value=40;max_value=60;[filter_second_weapon];range=melee;[/filter_second_weapon]",
	"illuminates;value=-25;min_value=-25",
	"illuminates;value=15;max_value=40",
	"illuminates;value=20",
	"skirmisher;affect_self=no" .. around,
	"skirmisher;[filter];[filter_location];terrain=*^F*,H*,H*^*;[/filter_location];[/filter]",
	"hides;[filter];[filter_location];terrain=G*,R*;[/filter_location];[/filter]",
	'hides;[filter];formula="if(self.moves = self.max_moves, 1, 0)";[/filter]',
	"hides;affect_self=no" .. around,
	"damage;add=2;affect_self=no;[filter_student];[filter_weapon];range=melee;[/filter_weapon];[/filter_student]" .. around,
	"damage;multiply=0.8;apply_to=opponent",
	"chance_to_hit;add=10;affect_self=no;[affect_adjacent];[filter];level=1;[/filter];[/affect_adjacent]",
	"attacks;sub=1;affect_self=no;affect_allies=no;affect_enemies=yes" .. around,
	"firststrike" .. around,
	"drains;affect_self=yes",
	"poison;affect_self=no" .. around,
} do
	local tag, body = ability:match "^([%w_]+);(.*)"
	effects[i] = ("apply_to=new_ability;[abilities];[%s];id=odd%d;%s;[/%s];[/abilities]"):format(tag, i, body, tag)
end
deal(effects, 1)
