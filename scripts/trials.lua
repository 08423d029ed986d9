-- Plays one sequence of attacks over and over with the game's own dice, and prints how often the target died.
-- trials.py puts `rounds`, `target` and `attacks` in front of this, and the oracle its own functions.
local start = {}
for i, unit in ipairs(wesnoth.units.find_on_map {}) do start[i] = unit.__cfg end

local function restore()
	for _, unit in ipairs(wesnoth.units.find_on_map {}) do unit:erase() end
	for _, cfg in ipairs(start) do wesnoth.units.to_map(cfg) end
end

local function same(a, b) return a[1] == b[1] and a[2] == b[2] end
local function hex(at) return { x = at[1], y = at[2] } end

-- The unit is put on its hex only if the game agrees that it can get there.
local function move(from, to)
	if same(from, to) then return end
	local unit = wesnoth.units.get(from[1], from[2])
	local _, cost = wesnoth.paths.find_path(unit, hex(to))
	assert(cost <= unit.moves and not wesnoth.units.get(to[1], to[2]), "the move cannot be played")
	unit.loc = hex(to)
end

local function defenders_choice(attack)
	local attacker = wesnoth.units.get(attack.from[1], attack.from[2])
	local _, _, _, weapon = wesnoth.simulate_combat(attacker, attack.weapon + 1, wesnoth.units.get(target[1], target[2]))
	return weapon.number - 1
end

local function target_dies()
	restore()
	for _, attack in ipairs(attacks) do
		if attack.aside then move(attack.aside[1], attack.aside[2]) end
		move(attack.unit, attack.from)
		wesnoth.wml_actions.do_command {
			wml.tag.attack {
				weapon = attack.weapon, defender_weapon = defenders_choice(attack),
				wml.tag.source(hex(attack.from)), wml.tag.destination(hex(target)),
			},
		}
		if not wesnoth.units.get(target[1], target[2]) then return true end
	end
	return false
end

-- The game lets a script attack only during a turn.
wesnoth.require("on_event")("side 1 turn refresh", function()
	local deaths = 0
	for _ = 1, rounds do
		if target_dies() then deaths = deaths + 1 end
	end
	reply(deaths)
end)
