#include "experiment/input/population.hpp"

#include "experiment/input/panel_ids.hpp"
#include "experiment/input/population_decoder.hpp"
#include "experiment/input/row_queue.hpp"
#include "experiment/input/unpacking.hpp"
#include "input/json_action.hpp"
#include "input/names.hpp"

#include <takt/text.hpp>

#include <algorithm>
#include <list>

namespace takt::frontend {
namespace {

class PopulationFile {
public:
    PopulationFile(const Type& type, const std::string& path, Simulation& sim)
        : sim_{sim},
          type_{type},
          key_type_{type.key()},
          usage_{sim.rules().usage_of(type)},
          file_{open_unpacked(path)},
          columns_{PopulationColumns::of_file(file_, type,
                                              !usage_.is_operation && type.kind() != Kind::table)} {
        if (columns_.is_component && sim.world().try_get(Address::resource(type))) {
            throw Error{"--init: " + type.name() + " is a resource, not a population"};
        }
    }

    [[nodiscard]] bool is_panel() const { return columns_.is_panel; }
    [[nodiscard]] bool spawns_names() const { return usage_.spawns_on_init; }

    /// Applies the pairs that concern this file, and marks them as used.
    void map_columns(const ColumnMapping& mapping, std::vector<bool>& used) {
        const std::string prefix = type_.name() + '.';
        ColumnMapping own;
        for (std::size_t i = 0; i != mapping.size(); ++i) {
            const auto& [field, column] = mapping[i];
            const bool names_type = field.starts_with(prefix);
            if (names_type ||
                std::ranges::any_of(columns_.wanted, [&, i](const WantedColumn& each) {
                    return folded(each.field) == folded(mapping[i].first);
                })) {
                own.emplace_back(field.substr(names_type ? prefix.size() : 0), column);
                used[i] = true;
            }
        }
        apply_mapping(columns_.wanted, own);
    }

    [[nodiscard]] std::vector<std::string> field_names() const { return names_of(columns_.fields); }

    /// The first pass: spawns the entities that the rows name, records the rows that have panel
    /// ids, and checks the columns.
    void read_names(EntityNames& entities, PanelIds& ids, std::vector<std::string>& warnings) {
        const std::unique_ptr<RowSource> rows = read_rows(file_, columns_.wanted);
        NameInterner names;
        std::vector<std::uint64_t> lines;  // Indexed by a name's interned number.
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
            entities.find_or_spawn(name, EntityNames::Spawn::bare);
        }
        if (!checked) {
            throw Error{file_.name() + ": the file holds no rows"};
        }
    }

    void load(const RunOptions& options,
              const std::function<Entity(const std::string&)>& find_entity) {
        PopulationDecoder decoder{file_, columns_, options.decimal_mark};
        // Rows can share one edit if no rule observes them, because the result is then the same as
        // with an edit for each.
        const bool together =
            type_.kind() == Kind::table && !usage_.is_operation && !usage_.is_guarded;
        for (RowQueue queue{decoder, sim_.world(), options.threads, find_entity}; !queue.at_end();
             queue.advance()) {
            const DecodedRow* first = &queue.row();
            if (first->given != nullptr) {
                load_named(queue, decoder);
                continue;
            }
            queue.complete();
            while (together && queue.try_advance_from_cache()) {
            }
            load_rows({first, &queue.row() + 1}, decoder);
        }
    }

private:
    // A field with no column keeps its default, so a misspelt column name must be reported.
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
        for (std::size_t i = 0; spawns_names() && i != columns_.fields.size(); ++i) {
            if (rows.cell(i) == nullptr && columns_.fields[i].type.kind() == Kind::entity) {
                rows.lines().fail(rows.line(), missing_column(columns_.wanted, i, rows.names()));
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

    void load_rows(std::span<const DecodedRow> rows, const BatchDecoder& decoder) {
        const auto put_all = [&](UpdateSet& set) {
            for (const DecodedRow& row : rows) {
                put(set, row, row.value);
            }
        };
        if (rows.size() > 1 && sim_.edit(put_all).accepted) {
            return;
        }
        // A rejected edit changes nothing, so retrying row by row finds the row at fault.
        for (const DecodedRow& row : rows) {
            load_row(row, row.value, decoder);
        }
    }

    /// Loads a row that names its entity. Omitted fields keep the values from an earlier file.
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
        if (usage_.is_operation) {
            return set.apply(value);
        }
        if (row.key != nullptr) {
            return set.insert(Address::table(type_, {key_type_, row.key}), value);
        }
        const Entity entity = row.entity ? row.entity : set.spawn();
        const Address place = Address::component(type_, entity);
        if (usage_.on_init) {
            usage_.on_init(set, entity, value);
        } else if (row.entity && sim_.world().try_get(place)) {
            set.set(place, value);
        } else {
            set.insert(place, value);
        }
    }

    Simulation& sim_;
    Type type_;
    Type key_type_;
    TypeUsage usage_;
    platform::File file_;
    PopulationColumns columns_;
};

void map_columns(std::list<PopulationFile>& files, const ColumnMapping& mapping) {
    std::vector<bool> used(mapping.size());
    std::vector<std::string> fields;
    for (PopulationFile& file : files) {
        file.map_columns(mapping, used);
        std::ranges::copy(file.field_names(), std::back_inserter(fields));
    }
    for (std::size_t i = 0; i != mapping.size(); ++i) {
        if (!used[i]) {
            throw Error{"--map: no file of --init has the field " + in_quotes(mapping[i].first) +
                        ": " + nearest_of(mapping[i].first, fields)};
        }
    }
}

}  // namespace

std::vector<std::string> load_population(Simulation& sim, const RunOptions& options,
                                         EntityNames& names, OutputFiles& files) {
    std::vector<std::string> warnings;
    std::list<PopulationFile> loading;
    const World set_up = sim.world();
    PanelIds ids;
    for (const auto& [name, path] : options.populations) {
        files.protect_input(path, "--init");
        loading.emplace_back(row_type_named(sim, "--init", name), path, sim);
    }
    map_columns(loading, options.population_mapping);
    for (PopulationFile& file : loading) {
        file.read_names(names, ids, warnings);
    }
    ids.spawn_all(sim, set_up, names);
    for (PopulationFile& file : loading) {
        file.load(options, [&](const std::string& name) {
            const Entity id = file.is_panel() ? parse_id(name) : Entity{};
            return id ? ids.find(id, set_up)
                      : names.find_or_spawn(name, file.spawns_names()
                                                      ? EntityNames::Spawn::by_model_or_bare
                                                      : EntityNames::Spawn::by_model);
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

}  // namespace takt::frontend
