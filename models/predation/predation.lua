-- Wolves and sheep on a grid that wraps around. Sheep breed where there is room; wolves breed when
-- they are fed, and starve when they are not.
takt.model("predation", "Wolves hunt sheep. Both are born and die, and wolves compete for prey.")
local grid = takt.use("grid")

takt.param("side", 40, "of the grid, in cells", { at_start = true })
takt.param("sheep", 500, "at the start", { at_start = true })
takt.param("wolves", 40, "at the start", { at_start = true })
takt.param("fertility", 0.12, "the chance that a sheep with room has a lamb in a tick")
takt.param("meal", 3, "how many ticks one sheep feeds a wolf")

takt.component("Sheep")
takt.component("Wolf", { energy = "i32" })
takt.resource("Kills", { count = "i64" })
takt.record("Eat", { prey = "entity" })

local fed = 10 -- A wolf with twice this energy gives half to a cub.

takt.setup(function(world)
  local side = world.params.side
  world:insert(takt.resource, grid.Grid, { width = side, height = side, wraps = true })
end)

takt.population(function(world)
  local params = world.params
  local function anywhere()
    return { x = math.random(0, params.side - 1), y = math.random(0, params.side - 1) }
  end
  for _ = 1, params.sheep do world:spawn({ Sheep = {}, Cell = anywhere() }) end
  for _ = 1, params.wolves do world:spawn({ Wolf = { energy = fed }, Cell = anywhere() }) end
end)

takt.each("roam", { stage = "input", reads = { "Cell" } }, function(cell, self, ctx)
  local to = { x = cell.x + math.random(-1, 1), y = cell.y + math.random(-1, 1) }
  ctx:propose():apply(grid.MoveTo, { entity = self, cell = to })
end)

local function sheep_near(ctx, cell, self)
  local flock = {}
  for _, near in ipairs(grid.within(ctx, cell, 1, self)) do
    if ctx:has(near.entity, "Sheep") then flock[#flock + 1] = near.entity end
  end
  return flock
end

takt.agent("hunt", { reads = { "Cell" }, with = { "Wolf" } }, function(cell, self, ctx)
  local flock = sheep_near(ctx, cell, self)
  if #flock > 0 and ctx:chance(0.6) then return "Eat", { prey = flock[math.random(#flock)] } end
end)

-- If two wolves go for one sheep, the later set finds it gone, and that wolf gains nothing.
takt.translate("eat", "Eat", function(set, eat, wolf, ctx)
  set:destroy(eat.prey)
  set:add(wolf, "Wolf", "energy", ctx.params.meal)
  set:add(takt.resource, "Kills", "count", 1)
end)
takt.shuffled("update")

takt.stage("breed", { after = "update" })
takt.each("lamb", { stage = "breed", reads = { "Cell" }, with = { "Sheep" } },
  function(cell, self, ctx)
    if ctx:chance(ctx.params.fertility) and #sheep_near(ctx, cell, self) < 4 then
      ctx:propose():spawn({ Sheep = {}, Cell = cell })
    end
  end)

takt.each("age", { stage = "late", writes = { "Wolf" }, reads = { "Cell" } },
  function(wolf, cell, self, ctx)
    wolf.energy = wolf.energy - 1
    if wolf.energy <= 0 then
      ctx:propose():destroy(self)
    elseif wolf.energy >= 2 * fed then
      wolf.energy = wolf.energy - fed
      ctx:propose():spawn({ Wolf = { energy = fed }, Cell = cell })
    end
  end)

takt.metric("flock", function(world) return world:count("Sheep") end)
takt.metric("pack", function(world) return world:count("Wolf") end)
takt.metric("kills", function(world) return world:resource("Kills").count end)
