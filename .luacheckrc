std = "lua54"
read_globals = { "takt" }
max_line_length = 110
files["frontends/lua/stubs"] = { globals = { "takt" }, unused = false }
