// What the command takes to read its files: actions beside plain C++, and a table beside pandas.

#include "models.hpp"
#include "scratch.hpp"
#include "workload.hpp"

#include <takt/cli.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <charconv>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <sstream>

namespace bench {
namespace {

constexpr std::size_t rows_in_file = 1'000'000;

/// A contender with a CSV file, which it writes first and deletes last. Its checksum is what the
/// last step found.
class FileReader : public Contender {
public:
    explicit FileReader(const std::function<void(std::ostream&)>& write) {
        std::ofstream file{file_.path};
        write(file);
    }

    [[nodiscard]] std::uint64_t checksum() const override { return found_; }

protected:
    Scratch file_{".csv"};
    std::uint64_t found_ = 0;
};

/// Runs a model with `takt run`, and gives one whole number of its summary.
std::uint64_t run_for_figure(const takt::Model& model, std::vector<std::string> words,
                             const std::string& figure) {
    words.insert(words.begin(), {"takt", "run", model.name(), "--json"});
    std::ostringstream out;
    if (takt::run_command_line(words, {model}, out, out) != 0) {
        throw std::runtime_error{out.str()};
    }
    const std::string key = '"' + figure + "\":";
    return std::stoull(out.str().substr(out.str().find(key) + key.size()));
}

void write_cents(std::ostream& out, unsigned cents) {
    out << cents / 100 << '.' << cents / 10 % 10 << cents % 10;
}

/// Among 100,000 accounts, 10,000 to a tick. Some are overdrafts.
void write_payments(std::ostream& csv) {
    takt::Rng rng{1};
    csv << "tick,from,to,amount\n";
    for (std::size_t row = 0; row != rows_in_file; ++row) {
        csv << 1 + row / 10'000 << ",a" << rng.uniform(1, 100'000);
        csv << ",a" << rng.uniform(1, 100'000) << ',';
        write_cents(csv, rng.uniform(1U, 20'000U));
        csv << '\n';
    }
}

class PaymentsOnTakt final : public FileReader {
public:
    explicit PaymentsOnTakt(std::size_t threads)
        : FileReader{write_payments}, threads_{std::to_string(threads)} {}

    void step() override {
        found_ = run_for_figure(takt::models::bank(),
                                {"--inputs", file_.path, "--threads", threads_}, "accepted");
    }

private:
    std::string threads_;
};

/// It trusts the file's columns and its two decimal places, and has no transactions or receipts.
class PlainPayments final : public FileReader {
public:
    PlainPayments() : FileReader{write_payments} {}

    void step() override {
        boost::unordered_flat_map<std::string, std::size_t> accounts;
        std::vector<std::int64_t> balances;
        const auto account_of = [&](std::string_view name) {
            const std::size_t number =
                accounts.try_emplace(std::string{name}, accounts.size()).first->second;
            balances.resize(accounts.size(), opening_cents);
            return number;
        };
        found_ = 0;
        std::ifstream file{file_.path};
        std::string line;
        for (std::getline(file, line); std::getline(file, line);) {
            std::string_view rest = line;
            take_until(',', rest);
            const std::size_t payer = account_of(take_until(',', rest));
            const std::size_t payee = account_of(take_until(',', rest));
            const std::int64_t whole = number_in(take_until('.', rest));
            const std::int64_t cents = 100 * whole + number_in(rest);
            if (payer != payee && cents > 0 && cents <= balances[payer]) {
                balances[payer] -= cents;
                balances[payee] += cents;
                ++found_;
            }
        }
    }

private:
    static constexpr std::int64_t opening_cents = 100'000;

    static std::string_view take_until(char end, std::string_view& text) {
        const std::string_view taken = text.substr(0, text.find(end));
        text.remove_prefix(taken.size() + 1);
        return taken;
    }

    static std::int64_t number_in(std::string_view digits) {
        std::int64_t number = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), number);
        return number;
    }
};

struct Article {
    takt::Decimal<2> price;
    std::int32_t stock = 0;
    std::string label;
};
TAKT_DESCRIBE(Article, price, stock, label)

struct Articles : takt::Table<Articles, std::int64_t, Article> {};
TAKT_DESCRIBE(Articles)

enum class KeyOrder : std::uint8_t { rising, shuffled };

/// The checksum is the number of rows, plus the stock in the last. That row has this key.
constexpr auto last_article = static_cast<std::int64_t>(rows_in_file);

template <KeyOrder Order>
void write_articles(std::ostream& csv) {
    takt::Rng rng{2};
    std::vector<std::int64_t> keys(rows_in_file);
    std::iota(keys.begin(), keys.end(), 1);
    for (std::size_t i = 1; Order == KeyOrder::shuffled && i + 1 != keys.size(); ++i) {
        std::swap(keys[i], keys[rng.uniform(std::size_t{0}, i)]);
    }
    csv << "key,price,stock,label\n";
    for (const std::int64_t key : keys) {
        csv << key << ',';
        write_cents(csv, rng.uniform(1U, 9'999U));
        csv << ',' << rng.uniform(1, 999);
        csv << ",item" << rng.uniform(1, 999) << '\n';
    }
}

/// A step also hashes the world, as every run does, and frees it.
template <KeyOrder Order>
class ArticlesOnTakt final : public FileReader {
public:
    ArticlesOnTakt() : FileReader{write_articles<Order>} {
        model_.schedule().register_types<Articles>();
        model_.metric("found", [](const takt::World& world) {
            return static_cast<std::int64_t>(world.table<Articles>().size()) +
                   world.try_get(Articles::row(last_article))->stock;
        });
    }

    void step() override {
        found_ =
            run_for_figure(model_, {"--init", "Articles=" + file_.path, "--ticks", "0"}, "found");
    }

private:
    takt::Model model_{"shop", "A table."};
};

/// `pandas.read_csv`, in the Python that has Mesa. A step lasts from the line that Python prints
/// before it reads to the one that it prints after.
template <KeyOrder Order>
class ArticlesOnPandas final : public FileReader {
public:
    ArticlesOnPandas() : FileReader{write_articles<Order>} {}

    void prepare() override {
        const std::string command =
            R"("${TAKT_MESA_PYTHON:-python3}" -u -c 'import pandas, sys; print(0); )"
            R"(rows = pandas.read_csv(sys.argv[1]); print(len(rows) + rows.stock.iloc[-1])' ')" +
            file_.path + '\'';
        python_.reset();
        python_.reset(::popen(command.c_str(), "r"));
        read_answer();
    }

    void step() override { found_ = read_answer(); }

private:
    struct Close {
        void operator()(std::FILE* pipe) const { ::pclose(pipe); }
    };

    std::uint64_t read_answer() {
        std::array<char, 32> line{};
        if (!python_ || std::fgets(line.data(), line.size(), python_.get()) == nullptr) {
            throw std::runtime_error{"pandas did not answer: set TAKT_MESA_PYTHON"};
        }
        return std::stoull(line.data());
    }

    std::unique_ptr<std::FILE, Close> python_;
};

template <KeyOrder Order>
Workload loading_articles(const std::string& order) {
    return {"takt run --init, a table with keys " + order + ", each row",
            rows_in_file,
            true,
            {{"Takt", [] { return std::make_unique<ArticlesOnTakt<Order>>(); }},
             {"pandas", [] { return std::make_unique<ArticlesOnPandas<Order>>(); }}},
            {3}};
}

}  // namespace

std::vector<Workload> commands() {
    return {{"takt run bank --inputs, each row",
             rows_in_file,
             false,
             {entry<PaymentsOnTakt>("Takt", 0),
              {"plain C++", [] { return std::make_unique<PlainPayments>(); }},
              entry<PaymentsOnTakt>("one thread", 1)},
             {1.25}},
            loading_articles<KeyOrder::rising>("in order"),
            loading_articles<KeyOrder::shuffled>("shuffled")};
}

}  // namespace bench
