-- A quarter of all unit types, a campaign's own first, in any gender and variation and with advancements taken.
local have_file = (rawget(_G, "filesystem") or wesnoth).have_file
local own, core = {}, {}
for id, kind in pairs(wesnoth.unit_types) do
	table.insert(have_file("core/images/" .. kind.image:match "^[^~]*") and core or own, id)
end
table.sort(own)
table.sort(core)
shuffle(own)
for i = 1 + options.seed % 4, #core, 4 do own[#own + 1] = core[i] end

local hexes = shuffle(wesnoth.map.find { x = width // 2, y = height // 2, radius = 11, include_borders = false })
for i = 1, math.min(#own, 80) do
	local variations = {}
	for variation in wml.child_range(wesnoth.unit_types[own[i]].__cfg, "variation") do
		variations[#variations + 1] = variation.variation_id
	end
	local unit = wesnoth.units.create {
		type = own[i], side = 1 + i % 2, random_traits = true, random_gender = true,
		variation = variations[random(#variations + 1)],
	}
	for _ = 2, random(4) do
		local choices = unit.advancements
		if #choices > 0 then unit:add_modification("advancement", choices[random(#choices)]) end
	end
	unit.hitpoints = random(unit.max_hitpoints)
	for _, hex in ipairs(hexes) do
		if not wesnoth.units.get(hex[1], hex[2]) and unit:movement_on(map[hex]) < 99 then
			unit:to_map(hex[1], hex[2])
			break
		end
	end
end
