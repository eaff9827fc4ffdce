#include "persistence/catalog.hpp"
#include <takt/model.hpp>
#include <takt/text.hpp>

#include "persistence/world_codec.hpp"
#include "rules/access.hpp"
#include "tick/log.hpp"

#include "base/types/digest.hpp"
#include "state/own_stores.hpp"

#include <algorithm>

namespace takt::detail {

Catalog::Catalog(std::shared_ptr<const Plan> plan, const WorldData& world,
                 std::vector<Type> retired)
    : plan_{std::move(plan)}, retired_{std::move(retired)} {
    for (const Rule& rule : plan_->rules) {
        for (const TypeAccess& access : accesses_of(rule)) {
            add(access.type);
        }
        for (const std::vector<Type>& types :
             {rule.events, rule.actions, rule.owned, {rule.subject, rule.result}}) {
            for (const Type& type : types) {
                add(type ? &info_of(type) : nullptr);
            }
        }
    }
    for (const TypeHistory& history : plan_->settings.persistence.types) {
        add(&info_of(history.type));
    }
    add(world);
    for (const TypeInfo* own :
         {&info_of<ReceiptList>(), &info_of<Backlog>(), &info_of<DestroyedEntity>()}) {
        add(own);
    }
    // Field types are added last, so that they cannot shadow a component of the same name.
    std::vector<Type> wholes = types();
    for (std::size_t i = 0; i != wholes.size(); ++i) {
        std::vector<Field> parts = wholes[i].fields();
        parts.insert(parts.end(), {{"", wholes[i].key()}, {"", wholes[i].element()}});
        for (const Field& part : parts) {
            if (part.type && by_name_.emplace(part.type.name(), part.type).second) {
                wholes.push_back(part.type);
            }
        }
    }
}

void Catalog::add(const TypeInfo* type) {
    if (type != nullptr) {
        by_name_.emplace(type->name, type_from(*type));
    }
}

void Catalog::add(const WorldData& world) {
    for (const Shared<Store>& store : world.stores()) {
        if (std::ranges::count(retired_, store->type) == 0) {
            add(&info_of(store->type));
        }
    }
}

Type Catalog::find(const std::string& name) {
    if (const auto found = by_name_.find(name); found != by_name_.end()) {
        return found->second;
    }
    for (const TypeHistory& history : plan_->settings.persistence.types) {
        if (is_named(info_of(history.type), name)) {
            return history.type;
        }
    }
    return {};
}

void Catalog::sample_set_up() {
    const auto& model = plan_->settings.persistence.model;
    if (model && !std::exchange(sampled_, true)) {
        Schedule rules;
        book_of(rules).assign(plan_);
        Simulation sample{rules, {.logger = silent_logger()}};
        model->run_setup(sample);
        model->run_population(sample);
        model->entity_named(sample, "takt.sample");
        add(*storage_of(sample.world()));
    }
}

Type Catalog::search(const std::string& name) {
    if (!find(name)) {
        sample_set_up();
    }
    return find(name);
}

std::vector<Type> Catalog::types() const {
    std::vector<Type> all;
    for (const auto& [name, type] : by_name_) {
        all.push_back(type);
    }
    std::ranges::sort(all, {}, &Type::name);
    return all;
}

std::optional<Type> Catalog::bind(const Type& stored, bool needed, std::string_view place) {
    const PersistenceSettings& storage = plan_->settings.persistence;
    Type target = find(stored.name());
    if (!target && std::ranges::count(storage.forgotten, stored.name()) != 0) {
        migrated_.insert("type " + stored.name());
        return Type{};
    }
    if (!target && needed) {
        target = search(stored.name());
    }
    const bool is_scripted = info_of(stored).run_time && !storage.sources.roots.empty();
    if (!target && needed && is_scripted) {
        throw Error{std::string{place} + " holds " + stored.name() +
                    ", which the script does not declare: give its successor " +
                    "takt.migrate(..., { formerly = " + in_quotes(stored.name()) +
                    " }), or use takt.forget(" + in_quotes(stored.name()) + ')'};
    }
    if (!target && needed) {
        throw Error{std::string{place} + " holds " + stored.name() +
                    ", which the schedule does not know: name it with register_types<" +
                    stored.name() + ">(), or if it is gone, use migrate<T>().formerly(" +
                    in_quotes(stored.name()) + ") or forget(" + in_quotes(stored.name()) + ')'};
    }
    if (!target) {
        return std::nullopt;
    }
    if (const std::string problem = conversion_problem(info_of(stored), info_of(target));
        !problem.empty()) {
        throw Error{std::string{place} + ": " + target.name() + problem +
                    "; say what becomes of it with " +
                    (is_scripted ? "takt.migrate" : "Schedule::migrate")};
    }
    if (info_of(stored).shape_hash != info_of(target).shape_hash) {
        migrated_.insert("type " + stored.name());
    }
    return target;
}

const Rule* Catalog::find_system(std::string_view name) const {
    for (const bool former : {false, true}) {
        for (const Rule& rule : plan_->rules) {
            if (is_system(rule) &&
                (former ? std::ranges::count(rule.former_names, name) != 0 : rule.name == name)) {
                return &rule;
            }
        }
    }
    return nullptr;
}

void Catalog::forget_system(std::string_view name, const std::string& held,
                            std::string_view place) {
    if (std::ranges::count(plan_->settings.persistence.forgotten, name) == 0) {
        throw Error{std::string{place} + " holds " + held + " for system " + in_quotes(name) +
                    ", which no system takes now: give its successor formerly(" + in_quotes(name) +
                    "), or use forget(" + in_quotes(name) + ')'};
    }
    migrated_.insert("system " + in_quotes(name));
}

std::optional<std::string> Catalog::bind_system(std::string_view name, std::string_view place) {
    const Rule* system = find_system(name);
    if (system == nullptr) {
        forget_system(name, "an order to be disabled", place);
        return std::nullopt;
    }
    if (system->name != name) {
        migrated_.insert("system " + in_quotes(name));
    }
    return system->name;
}

std::optional<StoreTag> Catalog::find_mailbox(const Rule& system, const std::string& name,
                                              StoreTag tag, const TypeInfo& rows) const {
    const bool takes_rows = rows == info_of<ReceiptList>()
                                ? system.reads_receipts
                                : std::ranges::count(system.events, type_from(rows)) != 0;
    if (takes_rows && tag == mailbox_tag(digest(name))) {
        return mailbox_tag(system.name_hash);
    }
    for (const ColumnUse& column : system.columns) {
        std::vector<std::string> names = history_of(info_of(column.type)).former_names;
        names.push_back(column.type.name());
        for (const std::string& type : names) {
            if (column.watch != 0 && tag == backlog_tag(digest(name), digest(type))) {
                return backlog_tag(system.name_hash, info_of(column.type).name_hash);
            }
        }
    }
    return std::nullopt;
}

std::optional<StoreTag> Catalog::bind_mailbox(StoreTag tag, std::string_view reader,
                                              const TypeInfo& rows, std::string_view place) {
    if (reader.empty()) {
        return tag;
    }
    const Rule* system = find_system(reader);
    const std::optional<StoreTag> now =
        system == nullptr ? std::nullopt : find_mailbox(*system, std::string{reader}, tag, rows);
    if (!now) {
        forget_system(reader, name_of_store(rows, tag, {}), place);
    } else if (*now != tag) {
        migrated_.insert("system " + in_quotes(reader));
    }
    return now;
}

}  // namespace takt::detail

std::vector<takt::Type> takt::Schedule::types() const {
    return detail::Catalog{book().plan(), *detail::storage_of(World{})}.types();
}

std::vector<takt::Type> takt::Model::types() const {
    detail::Catalog catalog{detail::plan_of(rules()), *detail::storage_of(World{})};
    catalog.sample_set_up();
    return catalog.types();
}
