#include "cli/input/population.hpp"

#include "cli/input/panel_ids.hpp"
#include "cli/input/population_decoder.hpp"
#include "cli/input/row_queue.hpp"
#include "cli/input/unpacking.hpp"
#include "cli/run_arguments.hpp"
#include "format/catalog.hpp"
#include "simulation/simulation_state.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <list>

namespace takt::detail {
namespace {

class PopulationFile {
public:
    PopulationFile(const Type& type, const std::string& path, const Catalog& catalog,
                   Simulation& sim)
        : sim_{sim},
          type_{type},
          is_operation_{catalog.plan()->of(info_of(type)).acceptor != nullptr},
          on_init_{catalog.history_of(info_of(type)).on_init},
          file_{open_unpacked(path)},
          columns_{PopulationColumns::of_file(file_, type,
                                              !is_operation_ && type.kind() != Kind::table)} {
        if (columns_.is_component && sim.world().try_get(Address::resource(type))) {
            throw Error{"--init: " + type.name() + " is a resource, not a population"};
        }
    }

    [[nodiscard]] bool is_panel() const { return columns_.is_panel; }

    /// Spawns the entities that the rows name, notes those that they give ids, and checks the
    /// columns.
    void read_names(EntityNames& entities, PanelIds& ids, std::vector<std::string>& warnings) {
        const std::unique_ptr<RowSource> rows = read_rows(file_, columns_.wanted);
        Spellings names;
        std::vector<std::uint64_t> lines;  // By the number of a name.
        std::optional<std::uint64_t> checked;
        while (rows->next()) {
            if (rows->changes_of_names() != checked) {
                check_columns(*rows, warnings);
                checked = rows->changes_of_names();
            }
            const std::string name = columns_.name_in_row(*rows);
            const Entity id = columns_.id_in_row(*rows);
            if (name.empty() && !id) {
                continue;
            }
            const std::size_t number = names.number_of(name.empty() ? to_string(id) : name);
            if (number != lines.size()) {
                rows->lines().fail(
                    rows->line(),
                    (name.empty() ? "the id " + to_string(id) : "the name " + in_quotes(name)) +
                        " is on line " + std::to_string(lines[number]) + " too" +
                        (id ? ": keep only one tick of a panel" : ""));
            }
            lines.push_back(rows->line());
            if (id) {
                ids.add(id, name);
                continue;
            }
            if (const std::string word = folded(name);
                word == "total" || word == "grandtotal" || word == "sum") {
                warnings.push_back(
                    file_.name() + ':' + std::to_string(rows->line()) + ": " + in_quotes(name) +
                    " is loaded like any other name: if this row sums the others, remove it");
            }
            entities.find_or_add(name);
        }
        if (!checked) {
            throw Error{file_.name() + ": the file holds no rows"};
        }
    }

    void load(std::optional<DecimalMark> mark,
              const std::function<Entity(const std::string&)>& find_entity) {
        PopulationDecoder decoder{file_, columns_, mark};
        const bool together = may_insert_together();
        for (RowQueue queue{decoder, sim_, find_entity}; !queue.at_end(); queue.advance()) {
            const DecodedRow* first = &queue.row();
            if (first->given != nullptr) {
                load_named(queue, decoder);
                continue;
            }
            queue.complete();
            while (together && queue.try_next_quietly()) {
            }
            load_rows({first, &queue.row() + 1}, decoder);
        }
    }

private:
    // A field with no column keeps its default, so a slip in a column's name must not pass unseen.
    void check_columns(const RowSource& rows, std::vector<std::string>& warnings) const {
        std::vector<std::string> unused = rows.names();
        std::erase_if(unused, [&](const std::string& name) {
            return name.empty() ||
                   std::ranges::any_of(columns_.wanted, [&](const WantedColumn& each) {
                       return folded(each.column) == folded(name);
                   });
        });
        std::vector<std::string> missing;
        for (std::size_t i = 0; i != columns_.fields.size(); ++i) {
            if (rows.cell(i) == nullptr) {
                missing.push_back(columns_.fields[i].name);
            }
        }
        if (!missing.empty() && missing.size() == columns_.fields.size() && !unused.empty()) {
            rows.lines().fail(rows.line(), "there is no column " + in_quotes(missing[0]) + ": " +
                                               nearest_of(missing[0], unused));
        }
        if (columns_.is_component && rows.cell(columns_.fields.size()) == nullptr) {
            missing.emplace_back("name");
        }
        const std::string warning = file_.name() + ": there is no column for " + join(missing) +
                                    ", and these are ignored: " + join(unused);
        if (!missing.empty() && !unused.empty() && std::ranges::count(warnings, warning) == 0) {
            warnings.push_back(warning);
        }
    }

    /// Whether nothing could tell one edit of many rows from an edit for each: no rule hears of
    /// them, and no replay or history keeps them.
    [[nodiscard]] bool may_insert_together() const {
        const SimulationState& state = state_of(sim_);
        const TypeRules& rules = state.plan->of(info_of(type_));
        return type_.kind() == Kind::table && !is_operation_ && rules.owner == nullptr &&
               rules.invariants.empty() && rules.watchers.empty() && !state.is_witnessed() &&
               !state.trace;
    }

    void load_rows(std::span<const DecodedRow> rows, const BatchDecoder& decoder) {
        const auto put_all = [&](UpdateSet& set) {
            for (const DecodedRow& row : rows) {
                put(set, row, row.value);
            }
        };
        if (rows.size() > 1 && sim_.edit(put_all).accepted) {
            return;
        }
        // An edit that is rejected leaves nothing behind, so this finds the row to blame.
        for (const DecodedRow& row : rows) {
            load_row(row, row.value, decoder);
        }
    }

    /// The fields that the row does not give stay as an earlier file left them.
    void load_named(RowQueue& queue, const BatchDecoder& decoder) {
        const DecodedRow& row = queue.row();
        queue.complete_cell();
        Value joined{sim_.world().try_get(Address::component(type_, row.entity))};
        queue.complete();
        for (std::size_t i = 0; joined && i != columns_.fields.size(); ++i) {
            if (const FlatField& field = columns_.fields[i]; row.given[i]) {
                field.within(joined.edit()).assign(field.within(row.value));
            }
        }
        load_row(row, joined ? ValueView{joined} : row.value, decoder);
    }

    void load_row(const DecodedRow& row, ValueView value, const BatchDecoder& decoder) {
        const EditReport edit = sim_.edit([&](UpdateSet& set) { put(set, row, value); });
        if (!edit.accepted) {
            decoder.fail(row.line, edit.reason + (edit.detail.empty() ? "" : ": " + edit.detail));
        }
    }

    void put(UpdateSet& set, const DecodedRow& row, ValueView value) const {
        if (is_operation_) {
            return set.apply(value);
        }
        if (row.key != nullptr) {
            return set.insert(Address::table(type_, {*info_of(type_).key, row.key}), value);
        }
        const Entity entity = row.entity ? row.entity : set.spawn();
        const Address place = Address::component(type_, entity);
        if (on_init_) {
            on_init_(set, entity, value);
        } else if (row.entity && sim_.world().try_get(place)) {
            set.set(place, value);
        } else {
            set.insert(place, value);
        }
    }

    Simulation& sim_;
    Type type_;
    bool is_operation_;
    std::function<void(UpdateSet&, Entity, ValueView)> on_init_;
    Descriptor file_;
    PopulationColumns columns_;
};

}  // namespace

std::vector<std::string> load_population(Simulation& sim, const RunArguments& arguments,
                                         EntityNames& names, OutputFiles& files) {
    Catalog catalog{state_of(sim).plan, *storage_of(sim.world())};
    std::vector<std::string> warnings;
    std::list<PopulationFile> loading;
    const World set_up = sim.world();
    PanelIds ids;
    for (const std::string& argument : arguments.populations) {
        const auto [name, path] = split_assignment(argument, "--init TYPE=FILE.csv");
        files.protect_input(path, "--init");
        loading.emplace_back(parse_type(catalog, "--init", name), path, catalog, sim);
        loading.back().read_names(names, ids, warnings);
    }
    ids.spawn_all(sim, set_up, names);
    for (PopulationFile& file : loading) {
        file.load(parse_layout(arguments).decimal_mark, [&](const std::string& name) {
            const Entity id = file.is_panel() ? PanelIds::parse(name) : Entity{};
            return id ? ids.find(id, set_up) : names.find_or_spawn(name);
        });
    }
    if (ids.unknown()) {
        warnings.push_back(
            "--init: a panel names " + to_string(ids.unknown()) +
            ", which has no row in any, so it is taken to be gone: if it lives, load "
            "a panel that has it too");
    }
    return warnings;
}

}  // namespace takt::detail
