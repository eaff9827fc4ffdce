std = "lua54"
read_globals = { "takt" }
max_line_length = 110
files["engine/script/stubs"] = { globals = { "takt" }, unused = false }
