#pragma once

#include <takt/detail/proposal_buffer.hpp>
#include <takt/detail/store.hpp>
#include <takt/detail/type_map.hpp>

namespace takt::detail {

struct Rule;

/// Receives a callback for each store that a `Reader` reads.
class ReadObserver {
public:
    virtual void on_read(const TypeInfo& type, StoreTag tag) const = 0;

    /// The types for which `on_read` need not be called.
    TypeMap<bool> ignored;

protected:
    ~ReadObserver() = default;
};

/// A type that a rule names, in a parameter or a declaration.
struct TypeAccess {
    const TypeInfo* type;
    bool writes;
};

/// Checks that a rule uses only the types it declared, and throws `Error` if not. Every rule may
/// read which entities are alive, their names and the clock, and may spawn and emit events.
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
    void require(const TypeInfo& type, bool writes, const char* update) const;

    std::string label_;
    bool is_in_lua_;
    bool has_query_;
    std::vector<TypeAccess> allowed_;
    TypeMap<bool> writable_;
};

}  // namespace takt::detail
