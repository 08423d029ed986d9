-- Liminal units under an unusual schedule.
local schedules = { { 0, 10, 10, 0, -10, -10 }, { 5, 40, 20, -10, -35 }, { -25 }, { 0, 15, 30, 45, 30, 15, 0, -20 } }
local times = {}
for i, bonus in ipairs(schedules[options.seed % #schedules + 1]) do
	times[i] = wml.tag.time { id = "time" .. i, name = "", lawful_bonus = bonus }
end
wesnoth.wml_actions.replace_schedule(times)
deal({ "apply_to=alignment;set=liminal", "apply_to=attack;increase_damage=30" }, 2)
