-- Follows a way over and over with the game's own dice, and prints how often the target died.
-- way_trial.py puts `rounds`, `target` and `steps` in front of this, and the oracle its own functions.
local start = {}
for i, unit in ipairs(wesnoth.units.find_on_map {}) do start[i] = unit.__cfg end

local function hex(at) return { x = at[1], y = at[2] } end
local function unit_at(at) return wesnoth.units.get(at[1], at[2]) end

-- The unit is put on its hex only if the game agrees that it can get there.
local function move(from, to)
	local unit = unit_at(from)
	local _, cost = wesnoth.paths.find_path(unit, hex(to))
	assert(cost <= unit.moves and not unit_at(to), "the move cannot be played")
	unit.loc, unit.moves = hex(to), unit.moves - cost
end

-- Plays a step, and gives the next.
local function play(step)
	for _, way in ipairs(step.moves) do move(way[1], way[2]) end
	local _, _, _, counter = wesnoth.simulate_combat(unit_at(step.from), step.weapon + 1, unit_at(step.target))
	wesnoth.wml_actions.do_command {
		wml.tag.attack {
			weapon = step.weapon, defender_weapon = counter.number - 1,
			wml.tag.source(hex(step.from)), wml.tag.destination(hex(step.target)),
		},
	}
	local hp = unit_at(step.target) and unit_at(step.target).hitpoints or 0
	for _, result in ipairs(step.results) do
		if result.hp == hp and result.attacker_dies == not unit_at(step.from) then
			return result.next and steps[result.next + 1]
		end
	end
	error("the way does not foresee this result")
end

-- The game lets a script attack only during a turn.
wesnoth.require("on_event")("side 1 turn refresh", function()
	local deaths = 0
	for _ = 1, rounds do
		for _, unit in ipairs(wesnoth.units.find_on_map {}) do unit:erase() end
		for _, cfg in ipairs(start) do wesnoth.units.to_map(cfg) end
		local step = steps[1]
		while step do step = play(step) end
		if not unit_at(target) then deaths = deaths + 1 end
	end
	reply(deaths)
end)
