-- The units and terrain of the add-on Reed_Folk.
local types = { "Reed Guard", "Reed Elder", "Reed Archer" }
for i, unit in ipairs(wesnoth.units.find_on_map { canrecruit = false }) do
	if i % 2 == 0 then
		local x, y, side = unit.x, unit.y, unit.side
		unit:erase()
		wesnoth.units.to_map { type = types[i % 3 + 1], variation = i % 12 == 2 and "swift" or "", x = x, y = y, side = side }
	end
end
for _, hex in ipairs(wesnoth.map.find { terrain = "G*,S*,H*,W*", include_borders = false }) do
	if random(3) == 1 then map[hex] = map[hex] .. "^Zr" end
end
