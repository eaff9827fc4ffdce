#include "cli/input/population.hpp"

#include "cli/flat_fields.hpp"
#include "cli/input/entity_names.hpp"
#include "cli/input/spellings.hpp"
#include "cli/run_arguments.hpp"
#include "format/catalog.hpp"
#include "simulation/simulation_state.hpp"
#include "text/words.hpp"
#include "types/numbers.hpp"

#include <algorithm>
#include <list>

namespace takt::detail {
namespace {

/// The entities that the files of a population name.
class Roll {
public:
    explicit Roll(Simulation& sim) : sim_{sim}, names_{sim} {}

    /// Spawns an entity with this name unless there is one, and gives the name's number.
    std::uint32_t enter(const std::string& name) {
        const std::uint32_t number = spellings_.number_of(name);
        if (!names_.recall(number)) {
            const Entity known = sim_.world().find(name);
            names_.remember(number, known ? known : sim_.spawn(name));
        }
        return number;
    }

    /// As `EntityNames::find`.
    Entity find(const std::string& name) {
        const std::uint32_t number = spellings_.number_of(name);
        Entity entity = names_.recall(number);
        if (!entity) {
            entity = names_.find(name);
            names_.remember(number, entity);
        }
        return entity;
    }

private:
    Simulation& sim_;
    Spellings spellings_;
    EntityNames names_;
};

bool may_name_a_sum(const std::string& name) {
    const std::string word = folded(name);
    return word == "total" || word == "grandtotal" || word == "sum";
}

class PopulationFile {
public:
    PopulationFile(const Type& type, const std::string& path, const Catalog& catalog,
                   Simulation& sim)
        : sim_{sim},
          type_{type},
          is_operation_{catalog.plan()->of(info_of(type)).acceptor != nullptr},
          is_component_{!is_operation_ && type.kind() != Kind::table},
          on_init_{catalog.history_of(info_of(type)).on_init},
          fields_{flat_fields(type)},
          file_{Descriptor::open_to_read(path)} {
        if (is_component_ && sim.world().try_get(Address::resource(type))) {
            throw Error{"--init: " + type.name() + " is a resource, not a population"};
        }
        for (const FlatField& field : fields_) {
            const Type& bare =
                field.type.kind() == Kind::optional ? field.type.element() : field.type;
            wanted_.push_back({field.name, field.name, false, is_number(bare.kind()), true});
        }
        wanted_.push_back({"name", "name", false, false, is_component_});
    }

    /// Spawns the entities that the rows name, and checks the columns.
    void read_names(Roll& roll, std::vector<std::string>& warnings) {
        rows_ = read_rows(file_, wanted_);
        std::vector<std::uint64_t> lines;  // By a name's number. 0 if this file has not had it.
        std::optional<std::uint64_t> checked;
        while (rows_->next()) {
            if (rows_->changes_of_names() != checked) {
                check_columns(warnings);
                checked = rows_->changes_of_names();
            }
            const std::string name = name_of_row();
            if (name.empty()) {
                continue;
            }
            const std::size_t number = roll.enter(name);
            lines.resize(std::max(lines.size(), number + 1));
            if (const std::uint64_t first = std::exchange(lines[number], rows_->line());
                first != 0) {
                fail("the name " + in_quotes(name) + " is on line " + std::to_string(first) +
                     " too");
            }
            if (may_name_a_sum(name)) {
                warnings.push_back(
                    file_.name() + ':' + std::to_string(rows_->line()) + ": " + in_quotes(name) +
                    " is loaded like any other name: if this row sums the others, remove it");
            }
        }
        if (!checked) {
            throw Error{file_.name() + ": the file holds no rows"};
        }
    }

    void load(Roll& roll, std::optional<DecimalMark> mark) {
        rows_ = read_rows(file_, wanted_);
        const Decoder decoder{
            mark, [&](std::string_view text, bool whole) { return rows_->infer_mark(text, whole); },
            [&](const std::string& name) { return roll.find(name); }};
        while (rows_->next()) {
            Value key = type_.kind() == Kind::table ? Value{type_.key()} : Value{};
            const std::string name = name_of_row();
            const Entity named = name.empty() ? Entity{} : roll.find(name);
            const ValueView old =
                named ? sim_.world().try_get(Address::component(type_, named)) : ValueView{};
            Value row = old ? Value{old} : Value{key ? type_.element() : type_};
            for (std::size_t i = 0; i != fields_.size(); ++i) {
                const DatumView* cell = rows_->cell(i);
                if (cell != nullptr &&
                    !(fields_[i].type.kind() == Kind::entity && is_blank(*cell))) {
                    in_column(i, [&] {
                        decoder.decode(*cell,
                                       fields_[i].within((fields_[i].in_key ? key : row).edit()));
                    });
                }
            }
            const EditReport edit = sim_.edit([&](UpdateSet& set) { put(set, named, key, row); });
            if (!edit.accepted) {
                fail(edit.reason + (edit.detail.empty() ? "" : ": " + edit.detail));
            }
        }
    }

private:
    [[noreturn]] void fail(const std::string& problem) const {
        rows_->lines().fail(rows_->line(), problem);
    }

    template <class Read>
    void in_column(std::size_t column, Read read) const {
        try {
            read();
        } catch (const Error& error) {
            fail("column " + in_quotes(wanted_[column].column) + ": " + error.what());
        }
    }

    [[nodiscard]] std::string name_of_row() const {
        std::string name;
        if (const DatumView* cell = rows_->cell(fields_.size());
            is_component_ && cell != nullptr && !is_blank(*cell)) {
            in_column(fields_.size(), [&] { name = name_in(cell->text); });
        }
        return name;
    }

    // A field with no column keeps its default, so a slip in a column's name must not pass unseen.
    void check_columns(std::vector<std::string>& warnings) const {
        std::vector<std::string> unused = rows_->names();
        std::erase_if(unused, [&](const std::string& name) {
            return name.empty() || std::ranges::any_of(wanted_, [&](const WantedColumn& each) {
                       return folded(each.column) == folded(name);
                   });
        });
        std::vector<std::string> missing;
        for (std::size_t i = 0; i != fields_.size(); ++i) {
            if (rows_->cell(i) == nullptr) {
                missing.push_back(fields_[i].name);
            }
        }
        if (!missing.empty() && missing.size() == fields_.size() && !unused.empty()) {
            fail("there is no column " + in_quotes(missing[0]) + ": " +
                 nearest_of(missing[0], unused));
        }
        if (is_component_ && rows_->cell(fields_.size()) == nullptr) {
            missing.emplace_back("name");
        }
        const std::string warning = file_.name() + ": there is no column for " + join(missing) +
                                    ", and these are ignored: " + join(unused);
        if (!missing.empty() && !unused.empty() && std::ranges::count(warnings, warning) == 0) {
            warnings.push_back(warning);
        }
    }

    void put(UpdateSet& set, Entity named, ValueView key, ValueView row) const {
        if (is_operation_) {
            return set.apply(row);
        }
        const Entity entity = named || key ? named : set.spawn();
        const Address place = key ? Address::table(type_, key) : Address::component(type_, entity);
        if (on_init_ && !key) {
            on_init_(set, entity, row);
        } else if (named && sim_.world().try_get(place)) {
            set.set(place, row);
        } else {
            set.insert(place, row);
        }
    }

    Simulation& sim_;
    Type type_;
    bool is_operation_;
    bool is_component_;
    std::function<void(UpdateSet&, Entity, ValueView)> on_init_;
    std::vector<FlatField> fields_;
    std::vector<WantedColumn> wanted_;  ///< The fields, and then the entity's name.
    Descriptor file_;
    std::unique_ptr<RowSource> rows_;
};

}  // namespace

std::vector<std::string> load_population(Simulation& sim, const RunArguments& arguments,
                                         OutputFiles& files) {
    Catalog catalog{state_of(sim).plan, *storage_of(sim.world())};
    std::vector<std::string> warnings;
    Roll roll{sim};
    std::list<PopulationFile> loading;
    for (const std::string& argument : arguments.populations) {
        const auto [name, path] = split_assignment(argument, "--init TYPE=FILE.csv");
        files.protect_input(path, "--init");
        loading.emplace_back(parse_type(catalog, "--init", name), path, catalog, sim);
        loading.back().read_names(roll, warnings);
    }
    for (PopulationFile& file : loading) {
        file.load(roll, parse_layout(arguments).decimal_mark);
    }
    return warnings;
}

}  // namespace takt::detail
