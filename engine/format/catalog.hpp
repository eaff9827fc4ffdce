#pragma once

#include "rules/plan.hpp"

#include <set>

namespace takt::detail {

/// The types of a program by name, and how those of a file turn into them.
class Catalog {
public:
    /// `world` may hold types that no rule names. Those of `retired` are left out.
    Catalog(std::shared_ptr<const Plan> plan, const WorldData& world,
            std::vector<Type> retired = {});

    /// The type of this name, or no type. If need be, it runs the model's set-up to find it.
    Type search(const std::string& name);

    /// Those found so far, by name.
    [[nodiscard]] std::vector<Type> types() const;

    [[nodiscard]] const TypeHistory& history_of(const TypeInfo& type) const;

    /// The type that `stored` is read as, or an empty one if it is forgotten. Gives nothing if
    /// there is none and it is not `needed`. Throws `Error`, after `place`, if data could be lost.
    std::optional<Type> bind(const Type& stored, bool needed, std::string_view place);

    /// Between types that `bind` has accepted, or their parts. `now` starts at its default.
    void convert(ValueView old, ValueRef now) const;
    void convert_table_part(const TypeInfo& table, std::string_view part, ValueView old,
                            ValueRef now) const;

    /// Whether a table's keys and values both convert without a function of the user's.
    [[nodiscard]] bool converts_alone(const TypeInfo& old, const TypeInfo& now) const {
        return carries_over(now, "key", *old.key, *now.key) &&
               carries_over(now, "value", *old.element, *now.element);
    }

    /// The field of `record` that a stored one goes to by itself, or null.
    [[nodiscard]] const Member* successor(const TypeInfo& old, const TypeInfo& record,
                                          const Member& stored) const;

    /// The name that a disabled system has now. Nothing if it is forgotten. Throws if it is
    /// unknown.
    std::optional<std::string> bind_system(std::string_view name, std::string_view place);

    /// The same for the tag of a mailbox of `rows`, which `reader` had. One that no system had when
    /// it was saved stays as it is.
    std::optional<StoreTag> bind_mailbox(StoreTag tag, std::string_view reader,
                                         const TypeInfo& rows, std::string_view place);

    [[nodiscard]] const std::shared_ptr<const Plan>& plan() const { return plan_; }

    /// The types and systems that have been converted, renamed or forgotten. Any makes hashes
    /// differ.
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

    // conversion.cpp. An obstacle is empty if there is none.
    [[nodiscard]] bool is_named(const TypeInfo& type, const std::string& name) const;
    [[nodiscard]] const Member* counterpart(const TypeInfo& old, const TypeInfo& type,
                                            const Member& stored) const;
    [[nodiscard]] std::string obstacle(const TypeInfo& old, const TypeInfo& now) const;
    [[nodiscard]] std::string obstacle_in_members(const TypeInfo& old, const TypeInfo& now) const;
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
