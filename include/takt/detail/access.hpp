#pragma once

#include <takt/detail/lane.hpp>
#include <takt/detail/store.hpp>
#include <takt/detail/type_map.hpp>

namespace takt::detail {

struct Rule;

/// Learns which stores a reader touches.
class ReadObserver {
public:
    virtual void on_read(const TypeInfo& type, StoreTag tag) const = 0;

    /// Those for which `on_read` need not be called.
    TypeMap<bool> ignored;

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

    [[gnu::always_inline]] void check(const UpdateRecord& update) const {
        if (update.verb == Verb::emit || update.verb == Verb::spawn) {
            return;
        }
        if (update.verb == Verb::destroy || !writable_[*update.type]) {
            check_slowly(update);
        }
    }

private:
    void check_slowly(const UpdateRecord& update) const;
    void require(const TypeInfo& type, bool writes, const char* deed) const;

    std::string label_;
    std::vector<Touch> allowed_;
    TypeMap<bool> writable_;
};

}  // namespace takt::detail
