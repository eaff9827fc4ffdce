#pragma once

#include <takt/detail/rule.hpp>

namespace takt {
namespace detail {

/// Runs an operation for `Staged::try_apply`. Returns the refusal, or null if it was accepted.
const Outcome* attempt_now(Validator& validator, UpdateRecord& operation);

/// Implements `Staged::try_defer`.
bool defer(Validator& validator, const UpdateRecord& operation);

}  // namespace detail

/// The outcome of `Staged::try_apply`. Converts to true if the operation was accepted.
class Attempt {
public:
    explicit operator bool() const { return refusal_ == nullptr; }

    /// Return why the operation was refused. The text is valid until the calling acceptor returns.
    [[nodiscard]] Code code() const { return *this ? Code::none : refusal_->code; }
    [[nodiscard]] std::string_view reason() const { return *this ? "" : refusal_->reason; }

    /// Returns the result of the operation's acceptor, or an empty view if it was refused.
    [[nodiscard]] ValueView result() const { return *this ? ValueView{result_} : ValueView{}; }

private:
    friend class Staged;

    const detail::Outcome* refusal_ = nullptr;
    Value result_;
};

/// The context of an acceptor: the staged state, including every earlier set and update. Each
/// update takes effect immediately, and `set` never conflicts, because the acceptor has seen what
/// it replaces. A failed update or `require` rejects the whole set and throws out of the acceptor,
/// so no function that makes updates through a `Staged` can be `noexcept`.
///
///     schedule.accept("take", [](takt::Staged& staged, takt::Entity actor, const Take& take) {
///         const std::int64_t left = staged.get<Purse>(actor).coins;
///         const std::int64_t taken = std::min(take.most, left);
///         staged.subtract(actor, &Purse::coins, taken);
///         return taken;  // goes into the receipt
///     });
class Staged : public UpdateSet, public Context {
public:
    /// Components, resources and names are returned as copies, since the next update could move the
    /// original. Through `Reader` they are references, valid only until that update. A table's rows
    /// stay readable until the acceptor returns, even after they are removed.
    template <class T>
    [[nodiscard, gnu::always_inline]] T get(Entity entity) const {
        const T* row = writable<T>(entity);
        return row != nullptr ? *row : Reader::get<T>(entity);
    }

    template <class T>
    [[nodiscard, gnu::always_inline]] std::optional<T> try_get(Entity entity) const {
        const T* row = writable<T>(entity);
        return copy_of(row != nullptr ? row : Reader::try_get<T>(entity));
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

    /// Returns a row as it was before this set. Empty if it was absent, or its entity is gone.
    [[nodiscard]] Value before_set(const Address& row) const;

    /// Runs another operation within this set, and returns the result of its acceptor.
    template <class Operation>
    [[gnu::always_inline]] Value apply(Operation operation) {
        Value result;
        finish(nested(operation, result));
        return result;
    }

    /// Like `apply`, but a refusal undoes only that operation and does not throw, so the set goes
    /// on. Invariants and constraints still check the whole set at its end. The set is still
    /// rejected if an acceptor throws, is missing or is nested too deeply.
    ///
    ///     if (!staged.try_apply(ledger::Transfer{tenant, landlord, rent})) {
    ///         staged.emit(InArrears{tenant});
    ///     }
    template <class Operation>
    [[nodiscard]] Attempt try_apply(Operation operation) {
        Attempt attempt;
        Record& update = nested(operation, attempt.result_);
        if (UpdateSet::access_ != nullptr) {
            UpdateSet::access_->check(update);
        }
        attempt.refusal_ = detail::attempt_now(*validator_, update);
        return attempt;
    }

    /// If a resolver has joined this set to others, queues `operation` to run after the last of
    /// them and returns true. An acceptor can thus postpone a check until all the sets are applied.
    /// Returns false within a `try_apply` or a deferred operation, which need an immediate answer.
    template <class Operation>
    [[nodiscard]] bool try_defer(Operation operation) {
        Value unused;
        const Record& update = nested(operation, unused);
        if (UpdateSet::access_ != nullptr) {
            UpdateSet::access_->check(update);
        }
        return detail::defer(*validator_, update);
    }

    /// Rejects the set. The acceptor should then return. This is cheaper than a failed `require`.
    void reject(std::string_view reason) {
        detail::reject(*set_, buffer_->arena, Code::refused, author_, reason);
    }

    /// Rejects the set with the code, reason and rule of a refused attempt, as `apply` would have.
    /// Does nothing if the attempt was accepted.
    void propagate(const Attempt& refused) {
        if (!set_->rejected()) {
            set_->outcome = refused.refusal_;
        }
    }

private:
    friend detail::Validator;

    [[gnu::always_inline]] Staged(const UpdateSet& set,
                                  const detail::Shared<detail::WorldData>& world,
                                  const detail::Invocation& call)
        : UpdateSet{set}, Context{world, call} {}

    /// Finds a component that this acceptor is known to write, with no search or access check.
    template <class T>
    [[nodiscard, gnu::always_inline]] const T* writable(Entity entity) const {
        return static_cast<const T*>(buffer_->writer->read(target<T>(), entity));
    }

    template <class T>
    static std::optional<T> copy_of(const T* row) {
        return row == nullptr ? std::nullopt : std::optional<T>{*row};
    }

    template <class Operation>
    [[gnu::always_inline]] Record& nested(Operation& operation, Value& result) {
        Record* update = nullptr;
        if constexpr (detail::Described<Operation>) {
            update = &message(Verb::apply, &operation);
        } else {
            update = &message(Verb::apply, ValueView{operation});
        }
        update->result = &result;
        return *update;
    }
};

}  // namespace takt
