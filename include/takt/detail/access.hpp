#pragma once

#include <takt/detail/lane.hpp>
#include <takt/detail/store.hpp>

namespace takt::detail {

struct Rule;

/// Some types, for a quick test. It may forget one when another is added.
class TypeFilter {
public:
    void add(const TypeInfo& type) { types_[type.name_hash % types_.size()] = &type; }
    [[nodiscard]] bool has(const TypeInfo& type) const {
        return types_[type.name_hash % types_.size()] == &type;
    }

private:
    std::array<const TypeInfo*, 64> types_{};
};

/// Learns which stores a reader touches.
class ReadObserver {
public:
    virtual void on_read(const TypeInfo& type, StoreTag tag) const = 0;

    /// Those for which `on_read` need not be called.
    TypeFilter ignored;

protected:
    ~ReadObserver() = default;
};

/// A type that a rule names, in a parameter or a declaration.
struct Touch {
    const TypeInfo* type;
    bool writes;
};

/// Holds a rule to what it has declared. Which entities live, their names and the clock are open to
/// every rule, and so is sending events. Its checks throw `Error`.
class Access final : public ReadObserver {
public:
    explicit Access(const Rule& rule);

    void on_read(const TypeInfo& type, StoreTag tag) const override;

    void check(const UpdateRecord& update) const {
        if (update.type == nullptr || !writable_.has(*update.type)) {
            check_slowly(update);
        }
    }

private:
    void check_slowly(const UpdateRecord& update) const;
    void require(const TypeInfo& type, bool writes, const char* deed) const;

    std::string label_;
    std::vector<Touch> allowed_;
    TypeFilter writable_;
};

}  // namespace takt::detail
