#pragma once

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// A type that a rule names, in a parameter or a declaration.
struct Touch {
    const TypeInfo* type;
    bool writes;
};

/// Each type that `rule` and its further callables name, once.
std::vector<Touch> touches_of(const Rule& rule);

/// Holds a rule to what it has declared. Which entities live, their names and the clock are open to
/// every rule, and so is sending events.
class Access final : public ReadObserver {
public:
    explicit Access(const Rule& rule);

    /// Both throw `Error` for a type that is not declared.
    void on_read(const TypeInfo& type, StoreTag tag) const override;
    void require(const TypeInfo& type, bool writes, const char* deed) const;

private:
    std::string label_;
    std::vector<Touch> allowed_;
};

}  // namespace takt::detail
