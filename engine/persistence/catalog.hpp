#pragma once

#include "rules/plan.hpp"

#include <set>

namespace takt::detail {

/// Looks up the program's types by name, and converts a file's stored types to them.
class Catalog {
public:
    /// Also adds the types in `world` that no rule mentions, except those in `retired`.
    Catalog(std::shared_ptr<const Plan> plan, const WorldData& world,
            std::vector<Type> retired = {});

    /// Returns the type with this name, or an empty type. May run the model's set-up to find it.
    Type search(const std::string& name);

    /// Runs the model's set-up once, to discover the types that no rule mentions.
    void sample_set_up();

    /// Returns the types found so far, sorted by name.
    [[nodiscard]] std::vector<Type> types() const;

    [[nodiscard]] const TypeHistory& history_of(const TypeInfo& type) const;

    /// Returns the type to read `stored` as: empty if it is forgotten, nullopt if it is unknown and
    /// not `needed`. Throws `Error`, prefixed with `place`, if data could be lost.
    std::optional<Type> bind(const Type& stored, bool needed, std::string_view place);

    /// Converts between types that `bind` accepted, or their parts. `now` must hold its default.
    void convert(ValueView old, ValueRef now) const;
    void convert_table_part(const TypeInfo& table, std::string_view part, ValueView old,
                            ValueRef now) const;

    /// Whether a table's keys and values both convert without a function of the user's.
    [[nodiscard]] bool converts_alone(const TypeInfo& old, const TypeInfo& now) const {
        return carries_over(now, "key", *old.key, *now.key) &&
               carries_over(now, "value", *old.element, *now.element);
    }

    /// Returns the field of `record` that `stored` converts to automatically, or null.
    [[nodiscard]] const Member* successor(const TypeInfo& old, const TypeInfo& record,
                                          const Member& stored) const;

    /// Returns the current name of a disabled system, or nullopt if the system is forgotten. Throws
    /// `Error` if it is unknown.
    std::optional<std::string> bind_system(std::string_view name, std::string_view place);

    /// Like `bind_system`, for the tag of the mailbox of `rows` that the system `reader` had. The
    /// tag of a mailbox that was saved without a reader is returned unchanged.
    std::optional<StoreTag> bind_mailbox(StoreTag tag, std::string_view reader,
                                         const TypeInfo& rows, std::string_view place);

    [[nodiscard]] const std::shared_ptr<const Plan>& plan() const { return plan_; }

    /// Returns the types and systems that were converted, renamed or forgotten. If there are any,
    /// hashes differ from the stored hashes.
    [[nodiscard]] const std::set<std::string>& migrated() const { return migrated_; }

private:
    // catalog.cpp
    void add(const TypeInfo* type);
    void add(const WorldData& world);
    void forget_system(std::string_view name, const std::string& held, std::string_view place);
    [[nodiscard]] std::optional<StoreTag> find_mailbox(const Rule& system, const std::string& name,
                                                       StoreTag tag, const TypeInfo& rows) const;
    [[nodiscard]] const Rule* find_system(std::string_view name) const;
    [[nodiscard]] Type find(const std::string& name);

    // conversion.cpp. A conversion problem is an error text, and is empty if the types convert.
    [[nodiscard]] bool is_named(const TypeInfo& type, const std::string& name) const;
    [[nodiscard]] const Member* counterpart(const TypeInfo& old, const TypeInfo& type,
                                            const Member& stored) const;
    [[nodiscard]] std::string conversion_problem(const TypeInfo& old, const TypeInfo& now) const;
    [[nodiscard]] std::string conversion_problem_in_members(const TypeInfo& old,
                                                            const TypeInfo& now) const;
    [[nodiscard]] bool carries_over(const TypeInfo& whole, std::string_view part,
                                    const TypeInfo& old, const TypeInfo& now) const;
    void convert_record(ValueView old, ValueRef now) const;
    void convert_enumerator(ValueView old, ValueRef now) const;

    std::shared_ptr<const Plan> plan_;
    std::vector<Type> retired_;
    boost::unordered_flat_map<std::string, Type> by_name_;
    bool sampled_ = false;
    std::set<std::string> migrated_;
};

}  // namespace takt::detail
