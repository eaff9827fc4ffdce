// Fuzzes the readers of CSV and JSON Lines, through `takt run --inputs`.

#include "fuzzer.hpp"
#include "orchard.hpp"

#include <takt/cli.hpp>

#include <unistd.h>

#include <filesystem>
#include <sstream>

namespace fuzz {
namespace {

struct Sell {
    takt::Entity to;
    takt::Decimal<2> price;
    std::optional<double> weight;
};
TAKT_DESCRIBE(Sell, to, price, weight)

takt::Model market() {
    takt::Model model{"market", ""};
    model.schedule().translate("sell", [](takt::UpdateSet&, const Sell&) {});
    model.schedule().translate(
        "plant", [](takt::UpdateSet& set, const orchard::Tree& tree) { set.spawn(tree); });
    model.on_new_name([](takt::Simulation& sim, std::string_view name) { sim.spawn(name); });
    return model;
}

}  // namespace

std::vector<std::string> seeds() {
    if (reader == "csv") {
        return {
            "tick,actor,action,to,price,weight\n1,ann,Sell,bob,\"1,234.5\",\n2,bob,sell,ann,(5),"
            "1e3\n",
            "sep=;\r\nTitle\r\n\r\nAction;To;Price\r\nSell;\"a\r\nb\";1.234,50\r\n",
            std::string{"\xFF\xFE"
                        "a\0,\0t\0o\0\n\0",
                        12},
            "action,fruit,blooms,apples,height,weather,rings,tag,pests\n"
            R"(Tree,pear,yes,3,0.5,"[1,2,3]",[7],"{""string"":""x""}","[[1,2]]")"};
    }
    return {R"({"tick":1,"actor":"ann","action":"Sell","to":"b\u00f6b","price":1.5,"weight":null})"
            "\n",
            R"({"action":"Tree","fruit":"apple","blooms":true,"apples":-3,)"
            R"("height":1e2,"weather":[1,2,3],)"
            R"("rings":[1],"last_crop":5,"tag":{"entity":"ann"},"pests":[[1,2],[3,4]]})"};
}

void try_input(std::string_view bytes) {
    static const std::vector models{market()};
    static const std::string path =
        std::filesystem::temp_directory_path() /
        ("takt-fuzz-" + std::to_string(::getpid()) + '.' + std::string{reader});
    std::ofstream{path, std::ios::binary} << bytes;
    std::ostringstream out;
    std::ostringstream err;
    const int status = takt::run_command_line(
        {"takt", "run", "market", "--inputs", path, "--ticks", "50"}, models, out, err);
    std::filesystem::remove(path);
    expect(status == 0 || (status == 2 && err.str().find(path) != std::string::npos));
}

}  // namespace fuzz
