---@meta
-- Types for the Lua language server. Add this folder to `workspace.library` in `.luarc.json`.

---@class takt.Entity: lightuserdata
---@alias takt.Names string|string[]
---@alias takt.Fields table<string, string>|string[][] Types by name, or `{ name, type }` in order.
---@alias takt.Place any An entity, `takt.if_alive(entity)`, `takt.resource`, or a table's key.

---@alias takt.Rounding "half_even"|"half_up"|"down"|"up"|"floor"|"ceiling"
---@alias takt.Amount takt.Decimal|number|string

---@class takt.Decimal: userdata
---@field round fun(self: takt.Decimal, places?: integer, mode?: takt.Rounding): takt.Decimal
---@operator add(takt.Amount): takt.Decimal
---@operator sub(takt.Amount): takt.Decimal
---@operator mul(takt.Amount): takt.Decimal
---@operator div(takt.Amount): takt.Decimal
---@operator idiv(takt.Amount): takt.Decimal
---@operator mod(takt.Amount): takt.Decimal
---@operator unm: takt.Decimal
---@operator concat(any): string

---@class takt.RuleOptions
---@field before? takt.Names
---@field after? takt.Names
---@field priority? integer
---@field reads? takt.Names
---@field writes? takt.Names
---@field part_of? string The owner or system whose rows this rule may change. Not for a system.

---@class takt.SystemOptions: takt.RuleOptions
---@field stage? string By default "update".
---@field every? integer
---@field offset? integer
---@field when? fun(ctx: takt.Context): boolean
---@field events? takt.Names What it may ask `ctx:events` for.
---@field given? takt.Names What it may ask `ctx:given` for.
---@field owns? takt.Names The types that only it and its parts may change.

---@class takt.QueryOptions: takt.SystemOptions
---@field optional_writes? takt.Names
---@field optional_reads? takt.Names
---@field with? takt.Names
---@field without? takt.Names
---@field changed? takt.Names
---@field added? takt.Names
---@field removed? takt.Names
---@field also? { reads?: takt.Names, writes?: takt.Names } All else that it touches.
---@field actions? string|string[] Those that an agent can return. By default, any.
---@field receipts? boolean For an agent that calls `ctx:receipts`.

---@class takt.Update
---@field verb string
---@field type? string
---@field field? string
---@field entity? takt.Entity
---@field key? any
---@field value? any

---@class takt.World
---@field tick integer
---@field step integer
---@field params table<string, any>
---@field get fun(self: takt.World, place: takt.Place, type: string): any A copy, or nil.
---@field has fun(self: takt.World, place: takt.Place, type: string): boolean
---@field resource fun(self: takt.World, type: string): any
---@field view fun(self: takt.World, name: string): any
---@field count fun(self: takt.World, type?: string): integer
---@field find fun(self: takt.World, name: string): takt.Entity?
---@field name_of fun(self: takt.World, entity: takt.Entity): string?
---@field alive fun(self: takt.World, entity: takt.Entity?): boolean
---@field each fun(self: takt.World, ...: string): fun(): takt.Entity, any, any, any
---@field rows fun(self: takt.World, type: string, low?: any, high?: any): fun(): any, any
---@field rows_backwards fun(self: takt.World, type: string, low?: any, high?: any): fun(): any, any

---@class takt.Draws
---@field uniform fun(self: takt.Draws, low?: number, high?: number): number A float.
---@field integer fun(self: takt.Draws, low: integer, high: integer): integer Both ends are included.
---@field random_entity fun(self: takt.Draws, type: string, except?: takt.Entity): takt.Entity?
---@field chance fun(self: takt.Draws, probability: number): boolean
---@field normal fun(self: takt.Draws, mean?: number, deviation?: number): number
---@field exponential fun(self: takt.Draws, rate?: number): number
---@field weighted fun(self: takt.Draws, weights: number[]): integer
---@field shuffle fun(self: takt.Draws, list: any[]): any[]

---@class takt.Updates
---@field set fun(self: takt.Updates, place: takt.Place, type: string, field_or_row: any, value?: any)
---@field add fun(self: takt.Updates, place: takt.Place, type: string, field: any, amount?: any)
---@field subtract fun(self: takt.Updates, place: takt.Place, type: string, field: any, amount?: any)
---@field insert fun(self: takt.Updates, place: takt.Place, type: string, row?: any)
---@field remove fun(self: takt.Updates, place: takt.Place, type: string)
---@field spawn fun(self: takt.Updates, name_or_components?: string|table, components?: table): takt.Entity
---@field destroy fun(self: takt.Updates, entity: takt.Place)
---@field require fun(self: takt.Updates, holds_or_place: any, reason_or_type: string, ...: any)
---@field require_unchanged fun(self: takt.Updates, place: takt.Place, type: string, field?: string)
---@field emit fun(self: takt.Updates, type: string, event?: table)
---@field apply fun(self: takt.Updates, type: string, operation?: table): any
---@field try_apply fun(self: takt.Updates, type: string, operation?: table): boolean, any, string?
---@field set_priority fun(self: takt.Updates, priority: integer)

---@class takt.Set: takt.Updates
---@field actor? takt.Entity
---@field priority integer

---@class takt.Inspected
---@field operation fun(self: takt.Inspected, type: string): table?
---@field updates fun(self: takt.Inspected): takt.Update[]

---@class takt.Proposal: takt.Set, takt.Inspected
---@field replace fun(self: takt.Proposal, position_or_operation: integer|string, value: any)
---@field erase fun(self: takt.Proposal, position_or_operation: integer|string)
---@field drop fun(self: takt.Proposal, reason: string)
---@field join fun(self: takt.Proposal, other: takt.Proposal)

---@class takt.Context: takt.World, takt.Draws
---@field elapsed number In seconds.
---@field entity? takt.Entity
---@field propose fun(self: takt.Context, actor?: takt.Entity): takt.Set
---@field events fun(self: takt.Context, type: string): table[]
---@field given fun(self: takt.Context, type: string): any
---@field receipts fun(self: takt.Context): { accepted: boolean, code: string, reason: string, result: any }[]

---@class takt.Staged: takt.Context, takt.Updates
---@field reject fun(self: takt.Staged, reason: string)

---@class takt.Check: takt.Context, takt.Inspected
---@field reject fun(self: takt.Check, reason: string)
---@field raise fun(self: takt.Check, type: string, event?: table)
---@field before fun(self: takt.Check, place: takt.Place, type: string): any As in the snapshot.
---@field written fun(self: takt.Check, type: string): any[]

---@class takt.Host: takt.World, takt.Draws, takt.Updates
---@field edit fun(self: takt.Host, fill: fun(set: takt.Set))
---@field submit fun(self: takt.Host, actor: takt.Entity?, type: string, action?: table)

---@alias takt.Translator fun(set: takt.Set, action: any, actor: takt.Entity, ctx: takt.Context)
---@alias takt.Acceptor fun(staged: takt.Staged, operation: any, actor: takt.Entity): any
---@alias takt.Resolver fun(set: takt.Proposal, ctx: takt.Context)
---@alias takt.BatchResolver fun(sets: takt.Proposal[], ctx: takt.Context)
---@alias takt.Constraint fun(check: takt.Check): boolean?
---@alias takt.Handler fun(event: any, ctx: takt.Context)
---@alias takt.Provider fun(entity: takt.Entity, ctx: takt.Context): any
---@alias takt.RowRequest { creates: boolean, entity?: takt.Entity, key?: any, author: string }
---@alias takt.OrderResolver fun(staged: takt.Staged, orders: { player: takt.Entity, order: any }[])

---@class takt.Turns
---@field sealed fun(order: string, resolve: takt.OrderResolver, check?: takt.Acceptor)
---@field [string] any

takt = {}

---Makes every decimal that the script reads exact, and returns the function that makes one.
---@return fun(amount: takt.Amount): takt.Decimal
function takt.exact_decimals() end

---Names the model. By default it has its file's name.
---@param name string
---@param summary? string
function takt.model(name, summary) end

---Starts from one of the program's models, with its types, rules, parameters and metrics.
---@param model string
function takt.extend(model) end

---Adds rules written in C++, and gives their types' names and their functions.
---@param library "ledger"|"market"|"traders"|"grid"|"plane"|"network"|"turns"|"cards"|string
---@param words? string[]
---@return table
---@overload fun(library: "turns"): takt.Turns
function takt.use(library, words) end

---Declares a component.
---@param name string
---@param fields? takt.Fields
function takt.component(name, fields) end

---Declares an action, an operation, an event or a part of another type.
---@param name string
---@param fields? takt.Fields
function takt.record(name, fields) end

---Declares a resource. The function itself is also the place of a resource in an update.
---@param name string
---@param fields takt.Fields
---@param start? table
function takt.resource(name, fields, start) end

---Declares an enumeration, whose values are strings.
---@param name string
---@param values string[]
function takt.enum(name, values) end

---Declares an ordered table.
---@param name string
---@param key string|takt.Fields
---@param value string|takt.Fields
function takt.table(name, key, value) end

---Declares a parameter, of the type of its default.
---@param name string
---@param default any
---@param help? string
---@param options? { type?: string, at_start?: boolean, secret?: boolean }
function takt.param(name, default, help, options) end

---Refuses parameters by raising an error.
---@param body fun(params: table<string, any>)
function takt.check(body) end

---Builds the first world.
---@param body fun(world: takt.Host)
function takt.setup(body) end

---Spawns the model's own population, which `--init` replaces.
---@param body fun(world: takt.Host)
function takt.population(body) end

---Spawns an entity that an input file names.
---@param body fun(world: takt.Host, name: string)
function takt.on_new_name(body) end

---Ends a run.
---@param body fun(world: takt.World): boolean
function takt.ends_when(body) end

---A figure to report.
---@param name string
---@param options {unit: string?, meaning: string?}
---@param body fun(world: takt.World): number|string|boolean|nil
---@overload fun(name: string, body: fun(world: takt.World): number|string|boolean|nil)
function takt.metric(name, options, body) end

---Adds a stage.
---@param name string
---@param options { after: string, each_step?: boolean }
function takt.stage(name, options) end

---Validates a stage's sets in a fresh order of actors.
---@param stage string
function takt.shuffled(stage) end

---Sets the length of a fixed step.
---@param seconds number
function takt.step(seconds) end

---Runs once in its stage.
---@param name string
---@param options takt.SystemOptions
---@param body fun(ctx: takt.Context)
---@overload fun(name: string, body: fun(ctx: takt.Context))
function takt.system(name, options, body) end

---Runs for each entity. It gets the rows in `writes`, then `reads`, then the entity and the context.
---@param name string
---@param options takt.QueryOptions
---@param body function
function takt.each(name, options, body) end

---As `each`, and it returns the name and the fields of each of its actions.
---@param name string
---@param options takt.QueryOptions
---@param body function
function takt.agent(name, options, body) end

---Turns an action into updates.
---@param name string
---@param type string
---@param options takt.RuleOptions
---@param body takt.Translator
---@overload fun(name: string, type: string, body: takt.Translator)
function takt.translate(name, type, options, body) end

---Carries out an operation on the staged state.
---@param name string
---@param type string
---@param options takt.RuleOptions
---@param body takt.Acceptor
---@overload fun(name: string, type: string, body: takt.Acceptor)
function takt.accept(name, type, options, body) end

---As `accept`, and the operation can be submitted.
---@param name string
---@param type string
---@param options takt.RuleOptions
---@param body takt.Acceptor
---@overload fun(name: string, type: string, body: takt.Acceptor)
function takt.action(name, type, options, body) end

---Sees each set before it is validated.
---@param name string
---@param options takt.RuleOptions
---@param body takt.Resolver
---@overload fun(name: string, body: takt.Resolver)
function takt.resolve(name, options, body) end

---Sees at once all sets that hold an operation.
---@param name string
---@param type string
---@param options takt.RuleOptions
---@param body takt.BatchResolver
---@overload fun(name: string, type: string, body: takt.BatchResolver)
function takt.resolve_all(name, type, options, body) end

---Checks each set once it is applied.
---@param name string
---@param options takt.RuleOptions
---@param body takt.Constraint
---@overload fun(name: string, body: takt.Constraint)
function takt.constraint(name, options, body) end

---Reacts to an event within its stage.
---@param name string
---@param type string
---@param options takt.RuleOptions
---@param body takt.Handler
---@overload fun(name: string, type: string, body: takt.Handler)
function takt.handle(name, type, options, body) end

---Computes what `ctx:given` returns for an entity.
---@param name string
---@param type string
---@param options takt.RuleOptions
---@param body takt.Provider
---@overload fun(name: string, type: string, body: takt.Provider)
function takt.provide(name, type, options, body) end

---Declares a value that is computed from the world, and cached until what it read is written.
---@param name string
---@param type string Any type that a field may have, such as "vector<entity>".
---@param build fun(world: takt.World): any
function takt.view(name, type, build) end

---Declares an owner. Only the rules that are `part_of` it may change the rows of these types.
---@param name string
---@param types takt.Names
---@param gate? fun(request: takt.RowRequest, row: any, ctx: takt.Context): boolean Who may add or remove.
function takt.owner(name, types, gate) end

---Settles two writes to one row, which would otherwise conflict.
---@param type string
---@param merge "last_wins"|fun(snapshot: any, staged: any, proposed: any): any
function takt.merge(type, merge) end

---@alias takt.Sees fun(viewer: takt.Entity?, place: any, row: any, world: takt.World): boolean

---Hides a type, or one field, from all but those for whom `sees` holds.
---@param type string
---@param field string
---@param sees? takt.Sees
---@overload fun(type: string, sees?: takt.Sees)
function takt.secret(type, field, sees) end

---@alias takt.Color "red"|"orange"|"yellow"|"green"|"blue"|"purple"|"brown"|"black"|"white"

---@class takt.Spot
---@field text? string
---@field note? string
---@field pieces? takt.Entity[] The players who have a piece here
---@field owner? takt.Entity
---@field color? takt.Color
---@field highlight? "last"|"win"
---@field face_down? boolean
---@field move? table<string, table> The action that a click submits, such as { Drop = { column = 3 } }

---@class takt.Area
---@field layout? "grid"|"track"|"cards"|"dice"
---@field title? string
---@field spots takt.Spot[]
---@field columns? integer
---@field color? takt.Color

---Tells players the game's goal, in a sentence, and its rules, in paragraphs.
---@param goal string
---@param rules? string
function takt.explain(goal, rules) end

---Gives the words on an action's button.
---@param action string
---@param body fun(world: takt.Reader, player: takt.Entity, action: table): string?
function takt.label(action, body) end

---Gives the log's sentence for an event or an action.
---@param type string
---@param body fun(world: takt.Reader, actor: takt.Entity?, value: table): string?
function takt.narrate(type, body) end

---Gives the lines to show beside a player.
---@param body fun(world: takt.Reader, player: takt.Entity): string[]?
function takt.show_player(body) end

---Gives what is on the table.
---@param body fun(world: takt.Reader, viewer: takt.Entity?): { areas?: takt.Area[], caption?: string }
function takt.show_table(body) end

---Keeps a type's rows and events out of what the page shows by default.
---@param type string
function takt.bookkeeping(type) end

---Keeps the replay of a finished match from its players, because some secrets outlast the game.
function takt.secret_replay() end

---Says that an event is meant to tell everybody a secret.
---@param event string
function takt.announces(event) end

---Lists the fields of each action of a type that a player might take.
---@param action string
---@param list fun(world: takt.World, player: takt.Entity): table[]?
function takt.candidates(action, list) end

---Lists the fields of exactly those actions of a type that the rules would accept from a player.
---@param action string
---@param list fun(world: takt.World, player: takt.Entity): table[]?
function takt.legal_actions(action, list) end

---What a position is worth to a player.
---@param worth fun(world: takt.World, player: takt.Entity): number
function takt.score(worth) end

---Makes up secrets that fit a view, for a bot.
---@param fill fun(world: takt.Host, viewer: takt.Entity?)
function takt.guess(fill) end

---@class takt.Migration
---@field formerly? takt.Names
---@field renamed? table<string, string> Today's name of each old field.
---@field dropped? takt.Names
---@field converted? table<string, fun(old: any, row: any): any> By old field. Each returns the row.

---Says what becomes of rows from before a type changed.
---@param type string
---@param changes takt.Migration
function takt.migrate(type, changes) end

---Lets the rows of a type that is gone be thrown away.
---@param name string
function takt.forget(name) end

---Takes out a rule that another file, or C++, has defined.
---@param name string
function takt.remove(name) end

---Lets operations be submitted.
---@param ... string
function takt.allow(...) end

---What must hold of every entity with these components. It gets their rows, and the entity.
---@param name string
---@param components takt.Names
---@param body fun(...: any): boolean
function takt.invariant(name, components, body) end

---A place whose update is skipped if the entity is gone.
---@param entity takt.Entity?
---@return takt.Place
function takt.if_alive(entity) end
