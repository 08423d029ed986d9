-- Plays a side's turn for warcouncil. Questions leave through the game's log, and answers come back as files.

local snapshot = wesnoth.require "./snapshot.lua"

local FOLDER = "~add-ons/warcouncil/"
local FALLBACK = "stage[fallback].candidate_action"
local NOTICE_MS = 3000 -- for the program to say that it has the question
local ANSWER_MS = 30000 -- and then for its answer
local PATIENCE = 3 -- answers in a row that change nothing

local asked = 0
local preferences = {} -- the type that a unit should advance to, by the unit's id

local function tr(english, chinese) return wesnoth.get_language():find("^zh") and chinese or english end

local function wait_for(path, milliseconds)
	local deadline = wesnoth.ms_since_init() + milliseconds
	while not filesystem.have_file(path) do
		if wesnoth.ms_since_init() > deadline then error(tr("no answer", "没有应答"), 0) end
		wesnoth.interface.delay(5)
	end
end

local function ask()
	-- The count starts again when a game is loaded, so the clocks keep an old answer from passing for a new one.
	asked = asked + 1
	local name = ("%d-%d-%d"):format(os.time(), wesnoth.ms_since_init(), asked)
	std_print("@warcouncil " .. name .. " " .. snapshot():gsub("\n", "\30"))
	local path = FOLDER .. "answers/" .. name
	wait_for(path .. ".seen", NOTICE_MS)
	wait_for(path .. ".cfg", ANSWER_MS)
	return wml.load(path .. ".cfg", false)
end

local function own_unit(x, y)
	local unit = wesnoth.units.get(x, y)
	return unit and unit.side == wesnoth.current.side and unit
end

-- Each says whether it has changed anything, and whether the rest of the answer still holds.
local actions = {}

function actions.move(ai, action)
	local unit = own_unit(action.x, action.y)
	if not unit or not ai.check_move(unit, action.to_x, action.to_y).ok then return false, false end
	local result = ai.move(unit, action.to_x, action.to_y)
	return result.gamestate_changed, result.ok and unit.valid and unit.x == action.to_x and unit.y == action.to_y
end

function actions.attack(ai, action)
	local unit, target = own_unit(action.x, action.y), wesnoth.units.get(action.to_x, action.to_y)
	if not unit or not target or not ai.check_attack(unit, target, action.weapon + 1).ok then return false, false end
	preferences[unit.id] = tostring(action.advance or "")
	return ai.attack(unit, target, action.weapon + 1).gamestate_changed, false
end

function actions.recruit(ai, action)
	local type_id = tostring(action.type)
	if not ai.check_recruit(type_id, action.x, action.y).ok then return false, false end
	return ai.recruit(type_id, action.x, action.y).gamestate_changed, false
end

function actions.give_up() error(tr("it cannot read this game", "无法读取本局"), 0) end

local function play(ai)
	local idle = 0
	while idle < PATIENCE do
		idle = idle + 1
		for _, entry in ipairs(ask()) do
			if entry[1] == "end" then return end
			local changed, holds = actions[entry[1]](ai, entry[2])
			if changed then idle = 0 end
			if not holds then break end
		end
	end
	error(tr("the game refuses its actions", "游戏拒绝了它的行动"), 0)
end

-- Fills the stage that runs after this one with the actions of the game's own AI.
local function fall_back(why)
	local message = tr(
		"warcouncil does not play this turn (%s), so the game's AI does. Is `warcouncil opponent` running?",
		"warcouncil 本回合未行动（%s），改由游戏的 AI 行动。`warcouncil opponent` 是否在运行？"
	)
	wesnoth.interface.add_chat_message("warcouncil", message:format(why))
	std_print(message:format(why))
	local stage = wml.get_child(wml.get_child(wml.load(FOLDER .. "fallback.cfg"), "ai"), "stage")
	for action in wml.child_range(stage, "candidate_action") do
		wesnoth.sides.add_ai_component(wesnoth.current.side, FALLBACK, action)
	end
end

return {
	play_turn = function(ai)
		wesnoth.sides.delete_ai_component(wesnoth.current.side, FALLBACK .. "[*]")
		local ok, why = pcall(play, ai)
		if not ok then fall_back(tostring(why)) end
	end,
	advancement = function(x, y) return preferences[wesnoth.units.get(x, y).id] or "" end,
}
