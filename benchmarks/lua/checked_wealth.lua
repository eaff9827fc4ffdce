-- The same payments, each checked by an invariant.
require("wealth")
takt.invariant("no debt", "Purse", function(purse) return purse.coins >= 0 end)
