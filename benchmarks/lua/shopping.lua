-- The daily loop of Lengnick's baseline economy (2013). Households shop in a random order. Each
-- visits its seven suppliers at random until 95% of its demand is met. Then the firms produce.
takt.param("agents", 1100, "ten households for each firm")
takt.component("Firm", { price = "f64", inventory = "f64", money = "f64", workers = "i32" })
takt.component("Household", { money = "f64", demand = "f64", bought = "f64", suppliers = "vector<entity>" })
takt.record("Shop")

takt.setup(function(world)
  local firms = {}
  for i = 1, world.params.agents // 11 do
    firms[i] = world:spawn({ Firm = { price = world:uniform(0.9, 1.1), inventory = 60, workers = 10 } })
  end
  for _ = 1, 10 * #firms do
    local suppliers = { table.unpack(world:shuffle(firms), 1, 7) }
    world:spawn({ Household = { money = 1e9, demand = 2.9, suppliers = suppliers } })
  end
end)

takt.shuffled("update")
takt.each("go shopping", { with = "Household" }, function(_, ctx) ctx:propose():apply("Shop") end)

takt.accept("shop", "Shop", function(staged, _, self)
  local household = staged:get(self, "Household")
  local suppliers = household.suppliers
  local wanted, spent = household.demand, 0
  while wanted > 0.05 * household.demand and #suppliers > 0 do
    local seller = table.remove(suppliers, math.random(#suppliers))
    local firm = staged:get(seller, "Firm")
    local amount = math.min(wanted, firm.inventory, (household.money - spent) / firm.price)
    staged:subtract(seller, "Firm", "inventory", amount)
    staged:add(seller, "Firm", "money", amount * firm.price)
    wanted, spent = wanted - amount, spent + amount * firm.price
  end
  staged:subtract(self, "Household", "money", spent)
  staged:set(self, "Household", "bought", household.demand - wanted)
end)

takt.each("produce", { stage = "late", writes = "Firm" }, function(firm)
  firm.inventory = firm.inventory + 3 * firm.workers
end)

takt.metric("bought", function(world)
  local sum = 0
  for _, household in world:each("Household") do sum = sum + household.bought end
  return sum / world:count("Household")
end)
