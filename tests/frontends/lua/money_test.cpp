#include "frontends/lua/scripted.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

namespace test {
namespace {

// All three amounts of the loan, and the whole number 1, are one float.
const std::string loan =
    R"(takt.component("Loan", {{"owed", "decimal<18>"}, {"paid", "decimal<18>"},
    {"fees", "vector<decimal<18>>"}, {"age", "i64"}})
  takt.setup(function(w) w:spawn("x", {Loan = {owed = "1.000000000000000002",
    paid = "1.000000000000000001", fees = {"1.000000000000000003"}}}) end)
)";

std::string in_system(const std::string& body) {
    return R"(takt.system("s", function(ctx) local loan = ctx:get(ctx:find("x"), "Loan") )" + body +
           R"( ctx:propose():set(ctx:find("x"), "Loan", loan) end))";
}

std::string in_query(const std::string& body) {
    return R"(takt.each("s", {writes = "Loan"}, function(loan) )" + body + " end)";
}

/// Returns the loan's fields after one tick, or else the rule's failure.
std::string loan_after(const std::string& rule) {
    const PlayResult played{loan + rule};
    const takt::World& world = played.sim.world();
    const takt::Type type = world.types(takt::Role::component).at(0);
    const takt::ValueView row = world.try_get(takt::Address::component(type, world.find("x")));
    std::string text;
    for (std::size_t i = 0; i != row.size(); ++i) {
        text += (i == 0 ? "" : " ") + to_string(row.at(i));
    }
    return played.troubles().empty() ? text : played.troubles()[0];
}

std::string exactly(const std::string& expression) {
    return evaluated("return " + expression, "local D = takt.exact_decimals()");
}

TEST_CASE("an amount that a script has not set keeps its digits, whatever it read") {
    for (const auto rule : {in_system, in_query}) {
        for (const std::string reads : {"", "local _ = loan.owed + loan.paid + loan.fees[1]",
                                        "for _ in pairs(loan) do end"}) {
            CHECK(loan_after(rule(reads + " loan.age = loan.age + 1")) ==
                  "1.000000000000000002 1.000000000000000001 [1.000000000000000003] 1");
        }
    }
}

TEST_CASE("a float stands for an amount only if the script read that amount") {
    for (const auto rule : {in_system, in_query}) {
        CHECK(loan_after(rule("loan.paid = 1.0 loan.fees[2] = 1.0")) ==
              "1.000000000000000002 1 [1.000000000000000003,1] 0");
        CHECK(loan_after(rule("loan.paid = loan.owed")) ==
              "1.000000000000000002 1.000000000000000002 [1.000000000000000003] 0");
    }
}

TEST_CASE("a float that two amounts were read as fails the rule that uses it") {
    for (const auto rule : {in_system, in_query}) {
        const std::string failure = loan_after(rule("loan.paid = math.max(loan.owed, loan.paid)"));
        CHECK_CONTAINS(failure, "read both 1.000000000000000002 and 1.000000000000000001");
        CHECK_CONTAINS(failure, "takt.exact_decimals()");
    }
}

TEST_CASE("a balance that a float cannot hold can be paid in full, and the audit is exact") {
    const PlayResult played{R"(local ledger = takt.use("ledger")
        takt.setup(function(w)
          w:spawn("a", {Account = {balance = "1000000000.00000004"}}) w:spawn("b", {Account = {}})
        end)
        takt.system("pay", function(ctx) ctx:propose():apply(ledger.Transfer, {from = ctx:find("a"),
          to = ctx:find("b"), amount = ledger.holding(ctx, ctx:find("a")).balance}) end)
        takt.metric("left", function(w) return w:get(w:find("a"), "Account").balance end)
        takt.metric("ok", function(w) return ledger.audit(w)[1].ok end))"};
    CHECK(played.troubles().empty());
    CHECK(played.metrics() == "0 true");
}

TEST_CASE("a script is warned once that a float cannot hold what it read") {
    std::ostringstream log;
    std::vector<spdlog::sink_ptr> sinks{std::make_shared<spdlog::sinks::ostream_sink_st>(log)};
    takt::default_logger()->sinks().swap(sinks);
    const PlayResult unread{loan + in_query("loan.age = 1"), 2};
    const std::string after_no_read = log.str();
    const PlayResult read{loan + in_query("loan.age = loan.owed + loan.paid"), 2};
    takt::default_logger()->sinks().swap(sinks);
    CHECK(after_no_read.empty());
    CHECK_CONTAINS(log.str(), "m.lua:5: a float cannot hold 1.000000000000000002");
    CHECK_CONTAINS(log.str(), "takt.exact_decimals()");
    CHECK(std::ranges::count(log.str(), '\n') == 1);
}

TEST_CASE("exact decimals do arithmetic with each other, with numbers and with text") {
    CHECK(exactly("D(0.1) + 0.2") == "0.3");
    CHECK(exactly("3 * D'19.99' - '0.97'") == "59");
    CHECK(exactly("D(200) / 3") == "66.666666666666666667");
    CHECK(exactly("-D'7.5' // 2 .. ' ' .. -D'7.5' % 2") == "-4 0.5");
    CHECK(exactly("math.min(D'2.5', 3, math.huge) + math.abs(D(-1))") == "3.5");
    CHECK(exactly("math.floor(D'-2.5') .. math.ceil(D'2.5') .. tonumber(D(2))") == "-332.0");
    CHECK(exactly("('%.2f %s'):format(D'2.5', D'2.50')") == "2.50 2.5");
    CHECK(exactly("(D(200) / 3):round(2, 'down') .. ' ' .. D'2.5':round()") == "66.66 2");
    CHECK_CONTAINS(exactly("D(1):round(2, 'dwon')"), R"(the nearest is "down")");
    CHECK_CONTAINS(exactly("D(1) / 0"), "m.lua:1: division by zero");
    CHECK_CONTAINS(exactly("D(1) + nil"), "expected a decimal or a number, but got nil");
    CHECK_CONTAINS(exactly("D'1e20' * 2"), "overflow");
}

TEST_CASE("an exact decimal equals the number that has its value") {
    CHECK(exactly("D(0) == 0 and 0.1 == D'0.1' and D(2) == 2.0 and D(1) + 1 == D(2)") == "true");
    CHECK(exactly("D'1.000000000000000001' ~= 1 and D(1) ~= '1' and D(1) ~= nil") == "true");
    CHECK(exactly("D'1.000000000000000001' == D'1.000000000000000001'") == "true");
    CHECK(exactly("1 | 2 == 3 and 'a' .. 'b' == 'ab' and {} ~= {} and (1 > 2) == (2 > 3) and "
                  "(1 < 2) ~= (2 > 3) and ({})[1] == ({})[2] and '==' == [[==]]") == "true");
}

TEST_CASE("with exact decimals, a field is read exactly, and is never rounded silently") {
    const std::string exact = "takt.exact_decimals() ";
    CHECK(loan_after(exact + in_query("loan.paid = loan.owed - loan.paid + loan.fees[1]")) ==
          "1.000000000000000002 1.000000000000000004 [1.000000000000000003] 0");
    CHECK_CONTAINS(loan_after(exact + in_query("loan.age = loan.owed")),
                   "Loan.age: i64 cannot hold 1.000000000000000002: round it first");
    CHECK(evaluated("return world.params.rate * 3",
                    "takt.param('rate', takt.exact_decimals()('0.1'))") == "0.3");
    const std::vector<takt::ScriptFile> files{{"m.lua", "require('n')"},
                                              {"n.lua", "takt.exact_decimals()"}};
    CHECK_ERROR(takt::load_script(files),
                "n.lua:1: call takt.exact_decimals() in the model's main");
}

}  // namespace
}  // namespace test
