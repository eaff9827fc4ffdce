#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

using namespace std::string_literals;

constexpr std::string_view clean_result = "Zoë €=8765.5 bob=11232.5 cat=10002 ";

std::string utf16(std::u16string_view text, bool little_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(little_endian ? unit % 256 : unit / 256);
        bytes += static_cast<char>(little_endian ? unit / 256 : unit % 256);
    }
    return bytes;
}

TEST_CASE_METHOD(Workspace, "a file as people save it gives the clean file's result") {
    constexpr std::u16string_view wide =
        u"\uFEFFfrom\tto\tamount\r\nZoë €\tbob\t1234.5\r\nbob\tcat\t2\r\n";
    const std::vector<std::string> files{
        "from,to,amount\nZoë €,bob,1234.5\nbob,cat,2\n",
        "\uFEFFfrom,to,amount\r\nZoë €,bob,1234.5\r\nbob,cat,2",
        "from,to,amount\rZo\xEB \x80,bob,1234.5\rbob,cat,2\r\x1A",
        "from,to,amount\nZoë\u00A0 €,\"bob\n\",1234.5\nbob,cat,2\n",
        utf16(wide, true),
        utf16(wide, false),
        utf16(wide.substr(1), true),
        "from;to;amount\nZoë €;bob;1.234,50\nbob;cat;2,00\n",
        "sep=|\nfrom|to|amount\nZoë €|bob|1'234.5\nbob|cat|2\n",
        "from;to;amount;\nZoe\u0308 €;bob;1\u202F234,5;\n bob\u00A0;cat;+2;\n",
        "\"from\",\"to\",\"amount\"\n\"Zoë €\", \"bob\" ,\"1,234.50\"\n\"bob\",\"cat\",\"2\"",
        "Amount , memo,TO,\"From\"\n1.2345E+3,\"a \"\"gift\"\",\nof sorts\",bob,Zoë "s +
            "€\n2.000000000000,5\" nail,cat,bob\n",
        "\"Payments; from Q1, to Q2\n# exported\n\n,,\nfrom,to,amount\n\n"s +
            "Zoë €,bob,1234.5\n,,\n  \nbob,cat,2\n\n",
        ",from,to,amount,note\n0,Zoë €,bob,\"1234,5\"\n1,bob,cat,2,x\n",
        R"({"from":"Zo\u00eb €","to":"bob","amount":1234.5,"note":[{}]})" + "\r\n\n"s +
            R"({"Amount":"2","to":"cat","from":"bob"})",
    };
    for (const std::string& file : files) {
        CAPTURE(file);
        CHECK(balances(file) == clean_result);
    }
    CHECK(balances("payer,Paid To,from,sum\nZoë €,bob,x,1234.5\nbob,cat,y,2\n",
                   "--map from=payer --map to=paid_to --map amount=sum") == clean_result);
    CHECK_CONTAINS(bank("").err, "warning: in.csv: the file holds no actions");
    CHECK(balances("").empty());
    CHECK(balances("from,to,amount\n").empty());
}

TEST_CASE_METHOD(Workspace,
                 "UTF-16 pairs and line ends are whole wherever the reader's blocks end") {
    std::u16string text = u"\uFEFFfrom,to,amount\r\n";
    for (int i = 0; i != 9000; ++i) {
        text += i % 2 == 0 ? u"😀😀😀,b,1\r\n" : u"😀😀😀,b,1 \r\n";
    }
    CHECK(balances(utf16(text, true), "--receipts r.csv") == "😀😀😀=1000 b=19000 ");
    CHECK(read("r.csv").ends_with("\n9001,9000,true,\n"));
}

TEST_CASE_METHOD(Workspace, "1,234 and 1.234 are settled by the rest of the file, or refused") {
    const auto paying = [](char separator, const std::vector<std::string>& amounts,
                           const std::string& arguments = "") {
        std::string file = "from"s + separator + "to" + separator + "amount\n";
        for (const std::string& amount : amounts) {
            file += "a"s + separator + 'b' + separator + '"' + amount + "\"\n";
        }
        return balances(file, arguments);
    };
    CHECK(paying(',', {"1.234"}) == "a=9998.766 b=10001.234 ");
    CHECK(paying(',', {"1,234", "0.5"}) == "a=8765.5 b=11234.5 ");
    CHECK(paying(';', {"1.234", "0,5"}) == "a=8765.5 b=11234.5 ");
    CHECK(paying(';', {"1,234", "0,5"}) == "a=9998.266 b=10001.734 ");
    CHECK(paying(';', {"1234.567", "1.23", "1.2345", "7.", ".5"}) == "a=8755.4685 b=11244.5315 ");
    CHECK(paying(';', {"123.456", "0,5"}) == "a=9999.5 b=10000.5 ");
    CHECK(paying(';', {"0.125"}) == "a=9999.875 b=10000.125 ");
    CHECK(paying(';', {"1.234"}, "--decimal-mark comma") == "a=8766 b=11234 ");
    CHECK(paying(',', {"(5)", "5-", "−5", "12,34,567.5"}) == "a=10000 b=10000 ");
    CHECK_CONTAINS(paying(',', {"7", "1,234"}),
                   "2 takt: in.csv:3: column \"amount\": \"1,234\" could mean 1234 or 1.234");
    CHECK_CONTAINS(paying(';', {"1.234"}), "could mean 1.234 or 1234");
    CHECK_CONTAINS(paying(',', {"1.234", "0.5", "0,5"}),
                   "in.csv:2: column \"amount\": \"1.234\" could mean");
    CHECK_CONTAINS(paying(';', {"0.5"}, "--decimal-mark comma"),
                   "not a number with a decimal comma");
}

TEST_CASE_METHOD(Workspace, "broken input exits with 2, naming file, line, column and cause") {
    const std::string header = "from,to,amount\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {header + "a,b,1\na,b,12.5.0\n", R"(in.csv:3: column "amount": "12.5.0" is not a number)"},
        {header + "a,b,\"1,23.4\"\n", R"("1,23.4" is not a number)"},
        {header + "a,b,-\n", R"("-" is not a number)"},
        {header + "a,b,.\n", R"("." is not a number)"},
        {header + "a,b,nan\n", R"("nan" is not a number)"},
        {header + "a,b,5%\n", R"("5%" is not a number)"},
        {header + "a,b,0.000000001\n", "more than 8 decimal places"},
        {header + "\x1b[32ma,b,1\n", R"(the name "\x1b[32ma" holds a control character)"},
        {header + "a,b,1e40\n", "too large"},
        {header + "a,b\n",
         R"(in.csv:2: column "amount": there is nothing here, but a number is needed)"},
        {header + "Total,,5\n", R"(column "to": there is nothing here, but a name is needed)"},
        {header + "a,b,1,234.5\n",
         R"(in.csv:2: column 4: "234.5" lies past the header's 3 columns)"},
        {header + "a,\"b,1\na,b,1\n",
         "in.csv:2: column 2: the quote that opens here is never closed"},
        {header + "a,\"b\"c,1\n", "in.csv:2: column 2: \"c\" follows the closing quote"},
        {header + "a,b\0,1\n"s, "in.csv:2: the line holds a NUL byte"},
        {"\uFEFF" + header + "\xEB,b,1\n", "in.csv:2: the line is not valid UTF-8"},
        {utf16(u"\uFEFFfrom,to,amount\na,b,1", true) + "\x01",
         "in.csv:2: the line is not valid UTF-16"},
        {"PK\3\4", "a workbook or zip archive: save it as CSV"},
        {"Title\nfrom,to,amout\n",
         R"(in.csv:2: there is no column "amount": the nearest is "amout")"},
        {"from_address,to,amount,fee\n", R"(the nearest is "from_address")"},
        {"from,to,amount,Amount\n", R"(in.csv:1: columns 3 and 4 could both be "amount")"},
        {"tick," + header + "2,a,b,1\n1,a,b,1\n",
         R"(in.csv:3: column "tick": tick 1 comes after tick 2)"},
        {"tick," + header + "0,a,b,1\n", "ticks count from 1"},
        {"tick," + header + "1.5,a,b,1\n", "not a whole number"},
        {"tick," + header + "1651105815,a,b,1\n",
         "in.csv:2: tick 1651105815 is over 100,000,000 ticks away"},
        {R"({"from":"a","to":"b","amount":1} x)", "in.csv:1: not valid JSON near byte"},
        {R"({"from":"a","to":"b","amout":1})",
         R"(in.csv:1: there is no column "amount": the nearest is "amout")"},
        {R"({"from":"a","to":"b","amount":[1]})", R"(column "amount": a JSON list)"},
        {R"({"from":"a","to":"b","amount":1,"amount":2})", "could both be"},
        {R"({"from":"a","to":"b","amount":1,"tick":1})"
         "\n"
         R"({"from":"a","to":"b","amount":1})",
         "in.csv:2: column \"tick\": either every row"},
        {"[\n{}\n]", "not JSON Lines"},
    };
    for (const auto& [file, message] : cases) {
        const Result result = bank(file);
        CHECK(result.status == 2);
        CHECK(result.out.empty());
        CHECK_CONTAINS(result.err, message);
    }
}

TEST_CASE_METHOD(Workspace, "lines are limited to 1 MiB, and JSON nesting to 64") {
    const auto with_line_of = [](std::size_t bytes) {
        return bank("from,to,amount,memo\na,b,1," + std::string(bytes - 6, 'x'));
    };
    CHECK(with_line_of(1U << 20U).status == 0);
    CHECK_CONTAINS(with_line_of((1U << 20U) + 1).err,
                   "in.csv:2: the line is longer than the limit of 1 MiB");
    CHECK_CONTAINS(bank("from,to,amount\na,\"" + std::string(1U << 21U, '\n')).err,
                   "not closed within the limit of 1 MiB");

    const auto nested = [](std::size_t depth) {
        return bank(R"({"from":"a","to":"b","amount":1,"x":)" + std::string(depth - 1, '[') +
                    std::string(depth - 1, ']') + '}');
    };
    CHECK(nested(64).status == 0);
    CHECK_CONTAINS(nested(65).err, "in.csv:1: the JSON is nested deeper than the limit of 64");
}

TEST_CASE_METHOD(Workspace,
                 "a model with several actions reads actors, action names and nested fields") {
    const auto game = [](const std::string& file) {
        write("moves", file);
        return takt("run game --inputs moves --json");
    };
    const std::string header = "actor,action,path,pace,words\n";
    CHECK_CONTAINS(game(header + R"(red,walk,"[{""x"":2,""y"":0},{""y"":0,""x"":3}]",10,)"
                                 "\nred,Walk,\"[{\"\"x\"\":1,\"\"y\"\":0}]\",,\n,say,,,hi\n")
                       .out,
                   R"("x":51)");
    CHECK_CONTAINS(game(R"({"actor":"red","action":"Walk","path":[{"x":4,"y":0}]})").out,
                   R"("x":4)");
    CHECK_CONTAINS(game(header + "rde,say,,,\n").err,
                   R"(moves:2: column "actor": no entity is named "rde": the nearest is "red")");
    CHECK_CONTAINS(game(header + "red,wakl,,,\n").err,
                   R"(there is no action "wakl": the nearest is "Walk")");
    CHECK_CONTAINS(game("action,word\nsay,hi\n").err,
                   R"(moves:2: there is no column "words": the nearest is "word")");
    CHECK_CONTAINS(game(R"({"action":"Walk","path":[{"x":"far","y":0}]})").err,
                   R"(column "path": item 1: x: "far" is not a number)");
}

TEST_CASE_METHOD(Workspace, "a column that looks like a slip for tick is pointed out") {
    CHECK_CONTAINS(bank("tik,from,to,amount\n1,a,b,1\n").err,
                   "column \"tik\" is ignored: if it is the tick, give --map tick=tik");
    CHECK_CONTAINS(bank("tik,from,to,amount\n7,a,b,1\n", "--map tick=tik --json").out,
                   "\"ticks\":7,");
}

}  // namespace
}  // namespace test
