-- Each agent with a coin pays it to a random other agent, in an update set of its own.
takt.param("agents", 10000)
takt.param("from_list", false, "pick the other agent from a list in a resource")
takt.component("Purse", { coins = "i64" })
takt.resource("People", { all = "vector<entity>" })

takt.setup(function(world)
  local all = {}
  for i = 1, world.params.agents do all[i] = world:spawn({ Purse = { coins = 10 } }) end
  world:set(takt.resource, "People", "all", all)
end)

local function pay(ctx, from, to)
  local set = ctx:propose()
  set:subtract(from, "Purse", "coins", 1)
  set:add(to, "Purse", "coins", 1)
end

takt.each("pay anybody", { reads = "Purse", when = function(ctx) return not ctx.params.from_list end },
  function(purse, self, ctx)
    if purse.coins > 0 then pay(ctx, self, ctx:random_entity("Purse", self)) end
  end)

takt.each("pay from the list", { reads = "Purse", when = function(ctx) return ctx.params.from_list end },
  function(purse, self, ctx)
    if purse.coins > 0 then
      local all = ctx:resource("People").all
      local other
      repeat other = all[math.random(#all)] until other ~= self
      pay(ctx, self, other)
    end
  end)

takt.metric("variance", function(world)
  local sum = 0
  for _, purse in world:each("Purse") do sum = sum + (purse.coins - 10) ^ 2 end
  return sum / world:count("Purse")
end)
