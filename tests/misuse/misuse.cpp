// Each case must fail to compile, with the text after its "says:" in the first error. With no case
// chosen, the file must compile.

#include <takt/takt.hpp>

struct Purse {
    std::int64_t coins;
    std::string label;
};
TAKT_DESCRIBE(Purse, coins, label)

struct Stock : takt::Table<Stock, int, std::vector<int>> {};
TAKT_DESCRIBE(Stock)

struct Stranger {
    int x, y;
};

#if defined(FIELD_LEFT_OUT)  // says: TAKT_DESCRIBE(Stranger) leaves out a field
TAKT_DESCRIBE(Stranger, x)
#elif defined(FIELD_TWICE)        // says: TAKT_DESCRIBE(Stranger) names a field twice
TAKT_DESCRIBE(Stranger, x, x)
#elif defined(POINTER_FIELD)      // says: Takt cannot store this type
struct Bad {
    int* where;
};
TAKT_DESCRIBE(Bad, where)
const takt::Type bad = takt::type_of<Bad>();
#elif defined(CHAR_FIELD)         // says: char is signed on some CPUs only
struct Bad {
    char grade;
};
TAKT_DESCRIBE(Bad, grade)
const takt::Type bad = takt::type_of<Bad>();
#elif defined(RECURSIVE_TYPE)     // says: a described type cannot contain itself
struct Bad {
    std::vector<Bad> children;
};
TAKT_DESCRIBE(Bad, children)
const takt::Type bad = takt::type_of<Bad>();
#elif defined(EXECUTE_NOT_CONST)  // says: execute must be const
struct Counter {
    void configure(takt::SystemBuilder&) {}
    void execute() { ++count; }
    int count = 0;
};
const auto added = takt::Schedule{}.add(Counter{});
#elif defined(EXECUTE_WITH_AUTO)  // says: Takt reads what a system needs from execute
struct Vague {
    void configure(takt::SystemBuilder&) {}
    void execute(auto&) const {}
};
const auto added = takt::Schedule{}.add(Vague{});
#elif defined(PLAN_NEEDS_OBJECT)  // says: configure must be static
struct Shy {
    void configure(takt::SystemBuilder&) {}
};
const auto planned = takt::plan<Shy>();
#elif defined(FAST_MATH)          // says: Takt cannot be deterministic under fast-math
#endif

void use(takt::Schedule& schedule, takt::UpdateSet& set, const takt::World& world,
         takt::Entity ann) {
    const takt::Stage stage = takt::Stage::update;
#if defined(MUTABLE_LAMBDA)  // says: a lambda cannot be mutable
    schedule.each("count", stage, [count = 0](Purse& purse) mutable { purse.coins = ++count; });
#elif defined(AUTO_PARAMETER)         // says: give each a type instead of auto
    schedule.invariant("any", [](const auto&) { return true; });
#elif defined(UNDESCRIBED_COMPONENT)  // says: a component needs TAKT_DESCRIBE
    schedule.each("move", stage, [](Stranger&) {});
#elif defined(UNDESCRIBED_ROW)      // says: a component or resource is a struct with TAKT_DESCRIBE
    set.spawn(Stranger{});
#elif defined(INVARIANT_WRITES)     // says: an invariant takes described components as const T&
    schedule.invariant("tidy", [](Purse&) { return true; });
#elif defined(SYSTEM_WITH_ROWS)     // says: register it with each
    schedule.system("pay", stage, [](Purse&) {});
#elif defined(EACH_WITH_SET)        // says: to change other rows, call ctx.propose()
    schedule.each("pay", stage, [](Purse&, takt::UpdateSet&) {});
#elif defined(CHUNKED_WITH_ROWS)    // says: a chunked system has no entities
    schedule.chunked("pay", stage, [](takt::Task, Purse&) {});
#elif defined(CHANGE_BY_REFERENCE)  // says: take a Slice, Change, Task, span or pointer by value
    schedule.each("pay", stage, [](takt::Change<Purse>&) {});
#elif defined(GATHER_WRITES)        // says: a pipeline's gather takes const components
    schedule.pipeline("pay", stage, [](Purse&) { return 1; });
#elif defined(CONDITION_WRITES)     // says: a condition takes const resources
    schedule.system("pay").when([](Purse&) { return true; });
#elif defined(REDUCE_TO_INTEGER)    // says: a reduction ends with the type that it starts with
    schedule.system("pay").reduce(0, std::plus{}, [](double) {});
#elif defined(TRANSLATOR_STAGED)    // says: a translator is void(UpdateSet&
    schedule.translate("pay", [](takt::Staged&, const Purse&) {});
#elif defined(NOEXCEPT_ACCEPTOR)    // says: an acceptor cannot be noexcept
    schedule.accept("pay", [](takt::Staged&, const Purse&) noexcept {});
#elif defined(TABLE_AS_EVENT)       // says: an event or operation is a described struct
    set.emit(Stock{});
#elif defined(NUMBER_AS_LIST)       // says: this value does not convert
    set.set(Stock::row(1), 5);
#elif defined(WRITE_TO_WORLD)       // says: a world is read-only
    world.each([](Purse&) {});
#elif defined(FLOAT_INTO_INTEGER)   // says: a float cannot go into an exact field
    set.add(ann, &Purse::coins, 0.5);
#elif defined(ADD_TO_TEXT)          // says: add and subtract need an integer
    set.add(ann, &Purse::label, "s");
#else
    schedule.each("pay", stage, [](Purse& purse) { ++purse.coins; });
    set.add(ann, &Purse::coins, world.get<Purse>(ann).coins);
#endif
}
