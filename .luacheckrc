std = "lua54"
max_line_length = 140
-- What the game, and the scripts that these are joined to, define.
globals = { "wesnoth", "map" }
read_globals = { "wml", "filesystem", "std_print", "reply", "options", "random", "shuffle", "width", "height", "deal", "rounds", "target", "attacks", "steps" }
files["scripts/scenes/deal.lua"] = { ignore = { "211/deal" } }
