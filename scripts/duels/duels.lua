-- Prints the game's prediction for each duel, and the hit points of every unit when the turn of side 3 has begun.
-- The oracle puts its own functions in front of this.

local function fighter(outcome, weapon)
	local hp = {}
	for points = 0, #outcome.hp_chance do
		if outcome.hp_chance[points] ~= 0 then hp[#hp + 1] = { points, outcome.hp_chance[points] } end
	end
	return {
		hp = hp, weapon = weapon.number - 1,
		damage = weapon.damage, strikes = weapon.num_blows, chance_to_hit = weapon.chance_to_hit,
	}
end

local result = { fights = {}, units = {}, healed = {} }
for _, attacker in ipairs(wesnoth.units.find_on_map { role = "attacker" }) do
	local defender = wesnoth.units.get(attacker.x, attacker.y + 1)
	for weapon = 1, #attacker.attacks do
		local ours, theirs, our_weapon, their_weapon = wesnoth.simulate_combat(attacker, weapon, defender)
		table.insert(result.fights, {
			at = { attacker.x, attacker.y }, weapon = weapon - 1,
			attacker = fighter(ours, our_weapon), defender = fighter(theirs, their_weapon),
		})
	end
end
for _, unit in ipairs(wesnoth.units.find_on_map {}) do
	table.insert(result.units, {
		at = { unit.x, unit.y }, hp = unit.hitpoints, max_hp = unit.max_hitpoints, max_moves = unit.max_moves, level = unit.level,
	})
end

wesnoth.require("on_event")("side 3 turn refresh", function()
	for _, unit in ipairs(wesnoth.units.find_on_map { side = "1,2" }) do
		table.insert(result.healed, { at = { unit.x, unit.y }, hp = unit.hitpoints })
	end
	reply(result)
end)
