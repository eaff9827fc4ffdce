-- Two players mark the squares of a 3 by 3 board, numbered from 1 to 9. Three in a row wins.
local turns = takt.use("turns")
local lines = {
  { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 }, { 1, 5, 9 }, { 3, 5, 7 },
}

takt.resource("Board", { squares = "array<string, 9>" })
takt.record("Mark", { square = "i32" })

takt.setup(function(world)
  world:apply(turns.Begin, { players = { world:spawn("x", {}), world:spawn("o", {}) } })
end)

local function empty_squares(world)
  local marks = {}
  for square, mark in ipairs(world:resource("Board").squares) do
    if mark == "" then marks[#marks + 1] = { square = square } end
  end
  return marks
end
takt.candidates("Mark", empty_squares)

takt.action("mark", "Mark", function(staged, move, player)
  staged:apply(turns.RequireTurn, {})
  local squares, mark = staged:resource("Board").squares, staged:name_of(player)
  staged:require(squares[move.square] == "", "that square is not free")
  squares[move.square] = mark
  staged:set(takt.resource, "Board", { squares = squares })
  for _, line in ipairs(lines) do
    if squares[line[1]] == mark and squares[line[2]] == mark and squares[line[3]] == mark then
      return staged:apply(turns.End, { winners = { player }, reason = "three in a row" })
    end
  end
  staged:apply(#empty_squares(staged) == 0 and turns.End or turns.EndTurn, {})
end)

-- How the game looks on the server's page.
local places = {
  "top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right",
}
takt.explain("Be the first with three marks in a row.",
  "X starts. In turn, each player marks a free square. A line may run across, down or diagonally.")
takt.label("Mark", function(_, _, move) return places[move.square] end)
takt.narrate("Mark", function(world, player, move)
  return world:name_of(player) .. " marked the " .. places[move.square] .. " square."
end)

takt.show_table(function(world)
  local squares, last, spots = world:resource("Board").squares, world:get(takt.resource, "Mark"), {}
  for square, mark in ipairs(squares) do
    spots[square] = {
      text = mark:upper(),
      owner = world:find(mark),
      highlight = last and last.square == square and "last" or nil,
      move = { Mark = { square = square } },
    }
  end
  for _, line in ipairs(lines) do
    local a, b, c = table.unpack(line)
    if squares[a] ~= "" and squares[a] == squares[b] and squares[b] == squares[c] then
      spots[a].highlight, spots[b].highlight, spots[c].highlight = "win", "win", "win"
    end
  end
  return { areas = { { title = "Board", spots = spots } } }
end)
