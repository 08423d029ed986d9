-- Put before each scene. Gives the units objects made of the listed effects, `count` to a unit, in rotation.
local function deal(effects, count)
	local turn = 0
	for _, unit in ipairs(wesnoth.units.find_on_map { canrecruit = false }) do
		for _ = 1, count do
			turn = turn % #effects + 1
			unit:add_modification("object", { wml.tag.effect(wml.parse((effects[turn]:gsub(";", "\n")))) })
		end
	end
end
