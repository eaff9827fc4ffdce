#pragma once

#include <takt/context.hpp>

namespace takt {

/// What an acceptor works on: the staged state, with every earlier set and update in it. Each
/// update takes effect at once, and `set` never conflicts, because the acceptor has seen what it
/// replaces. An update or `require` that fails rejects the whole set and leaves the acceptor by an
/// exception, so no function that makes updates through this can be `noexcept`.
///
///     schedule.accept("take", [](takt::Staged& staged, takt::Entity actor, const Take& take) {
///         const std::int64_t left = staged.get<Purse>(actor).coins;
///         const std::int64_t taken = std::min(take.most, left);
///         staged.subtract(actor, &Purse::coins, taken);
///         return taken;  // goes into the receipt
///     });
class Staged : public UpdateSet, public Context {
public:
    /// Components, resources and names come as copies, since the next update could move the
    /// original; through `Reader` they are references that last only until then. A table's rows
    /// stay readable until the acceptor returns, even once they are removed.
    template <class T>
    [[nodiscard]] T get(Entity entity) const {
        return Reader::get<T>(entity);
    }

    template <class T>
    [[nodiscard]] std::optional<T> try_get(Entity entity) const {
        return copy_of(Reader::try_get<T>(entity));
    }

    template <class T>
    [[nodiscard]] const typename T::Mapped* try_get(const TableRow<T>& row) const {
        return Reader::try_get(row);
    }

    template <class T>
    [[nodiscard]] T resource() const {
        return Reader::resource<T>();
    }

    template <class T>
    [[nodiscard]] std::optional<T> try_resource() const {
        return copy_of(Reader::try_resource<T>());
    }

    [[nodiscard]] Value try_get(const Address& address) const {
        return Value{Reader::try_get(address)};
    }

    [[nodiscard]] std::string name_of(Entity entity) const {
        return std::string{Reader::name_of(entity)};
    }

    /// Runs another operation within this set, and gives what its acceptor returned.
    template <class Operation>
    Value apply(const Operation& operation) {
        UpdateSet::apply(operation);
        return take_result();
    }

    /// Rejects the set. Return straight afterwards: that is cheaper than a failed `require`.
    void reject(std::string_view reason) {
        detail::reject(*set_, lane_->arena, Code::refused, author_, reason);
    }

private:
    friend detail::Validator;

    Staged(const UpdateSet& set, const detail::Shared<detail::WorldData>& world,
           const detail::Invocation& call)
        : UpdateSet{set}, Context{world, call} {}

    template <class T>
    static std::optional<T> copy_of(const T* row) {
        return row == nullptr ? std::nullopt : std::optional<T>{*row};
    }

    Value take_result();
};

}  // namespace takt
