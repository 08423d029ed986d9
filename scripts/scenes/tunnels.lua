-- Tunnels of the scenario and of abilities, with friends and enemies on their ends.
local function tunnel(text) wesnoth.wml_actions.tunnel(wml.parse((text:gsub(";", "\n")))) end
local units = wesnoth.units.find_on_map {}
local function hex(unit, shift) return ("x=%d;y=%d"):format(unit.x, math.max(1, unit.y - shift)) end
for i, keys in ipairs {
	"[filter];[/filter]", "bidirectional=no;[filter];side=1;[/filter]", "pass_allied_units=no;[filter];[/filter]",
	"[filter];level=1;[/filter]", "pass_allied_units=no;bidirectional=no;[filter];race=human,orc;[/filter]",
} do
	for shift = 0, 1 do
		local from, to = units[random(#units)], units[random(#units)]
		tunnel(("id=t%d_%d;%s;[source];%s;[/source];[target];%s;radius=%d;[/target]"):format(i, shift, keys, hex(from, shift), hex(to, 0), shift))
	end
end
local alone = "[not];[filter];[not];id=$teleport_unit.id;[/not];[/filter];[/not]"
local function teleport(id, source, target)
	return ("apply_to=new_ability;[abilities];[teleport];id=%s;[tunnel];id=%s;[filter];[/filter];[source];%s;[/source];"
		.. "[target];%s;[/target];[/tunnel];[/teleport];[/abilities]"):format(id, id, source, target)
end
deal({
	teleport("woods", "terrain=*^F*;" .. alone, "terrain=*^F*;[not];[filter];[/filter];[/not]"),
	teleport("one_way", "terrain=H*^*", "terrain=C*^*"),
	"apply_to=movement;increase=1",
}, 1)
