#pragma once

#include <takt/detail/access.hpp>
#include <takt/detail/place.hpp>
#include <takt/detail/staged_writer.hpp>

#include <span>
#include <string_view>

namespace takt {
namespace detail {

/// Thrown to exit an acceptor whose set was rejected. It is not a std::exception, so the acceptor's
/// own catch blocks let it pass. If an acceptor does swallow it, the next update throws it again.
struct SetRejected {};
}  // namespace detail

/// A transaction: a list of updates that commits whole or has no effect. Updates apply in order, on
/// top of the sets accepted earlier. This is a handle, valid until the rule that got it returns.
///
/// A *place* is an `Entity`, `if_alive(entity)`, `takt::resource` or `Table::row(key)`.
///
///     auto set = ctx.propose();
///     set.subtract(ann, &Purse::coins, 7);
///     set.add(bob, &Purse::coins, 7);
///     set.emit(Paid{ann, bob});
class UpdateSet {
public:
    /// Replaces an existing row. Conflicts if another set or a rewrite has changed the row.
    template <detail::Place P, class T = typename detail::Implied<P>::Row>
    [[gnu::always_inline]] void set(const P& place, const T& row) {
        overwrite<detail::RowType<P, T>, T>(place, detail::whole_row, row);
    }

    /// Replaces one field. Conflicts only if that field has been changed.
    template <detail::Place P, class T, class F, class V = F>
    [[gnu::always_inline]] void set(const P& place, F T::*field, const V& value) {
        overwrite<F, T>(place, detail::offset_of<detail::RowType<P, T>>(field), value);
    }

    /// Adds to a numeric field. Never conflicts. Rejected on overflow, or if `amount` does not fit.
    template <detail::Place P, class T, class F, class V>
    [[gnu::always_inline]] void add(const P& place, F T::*field, const V& amount) {
        change<Verb::add, F, T>(place, detail::offset_of<detail::RowType<P, T>>(field), amount);
    }

    /// Subtracts from a numeric field, under the same rules as `add`.
    template <detail::Place P, class T, class F, class V>
    [[gnu::always_inline]] void subtract(const P& place, F T::*field, const V& amount) {
        change<Verb::subtract, F, T>(place, detail::offset_of<detail::RowType<P, T>>(field),
                                     amount);
    }

    /// Adds to a table row whose value is itself a number.
    template <class Table, class V>
    void add(const TableRow<Table>& row, const V& amount) {
        change<Verb::add, typename Table::Mapped, void>(row, detail::whole_row, amount);
    }

    /// Subtracts from a table row whose value is itself a number.
    template <class Table, class V>
    void subtract(const TableRow<Table>& row, const V& amount) {
        change<Verb::subtract, typename Table::Mapped, void>(row, detail::whole_row, amount);
    }

    /// Creates a row. Rejected if the row already exists.
    template <detail::Place P, class T = typename detail::Implied<P>::Row>
    [[gnu::always_inline]] void insert(const P& place, const T& row) {
        write<detail::RowType<P, T>>(begin<T>(Verb::insert, place), row);
    }

    /// Removes a row. Rejected if the row is absent. For a table row, `T` can be omitted.
    template <class T = void, detail::Place P>
    void remove(const P& place) {
        finish(begin<T>(Verb::remove, place));
    }

    /// Creates an entity, and returns a provisional handle: valid anywhere in this set, even in
    /// fields and keys, and replaced by the real id on acceptance. An acceptor gets the real id.
    template <class... T>
        requires(!(std::is_convertible_v<T, std::string_view> || ...))
    Entity spawn(const T&... components) { return spawn(std::string_view{}, components...); }

    /// Creates a named entity. Rejected if the name is taken. If `name` is empty, the entity is
    /// unnamed. A component may also be a `Value` of a run-time type.
    template <class... T>
    Entity spawn(std::string_view name, const T&... components) {
        const Entity entity = spawn_bare(name);
        (give(entity, components), ...);
        return entity;
    }

    /// Destroys an entity with all its rows. Any later update to it is rejected as gone.
    void destroy(Entity entity);
    void destroy(IfAlive entity);

    /// Rejects the set unless `condition` holds. Resolvers never see a set rejected this way. To
    /// test the world rather than arguments, use the overloads below, as the snapshot may be stale.
    void require(bool condition, std::string_view reason) {
        if (!condition) [[unlikely]] {
            refuse(Code::requirement, reason);
        }
    }

    /// Rejects the set unless the staged field, at this point in the set, satisfies the comparison.
    template <detail::Place P, class T, class F, class V = F>
    void require(const P& place, F T::*field, Is comparison, const V& value,
                 std::string_view reason) {
        compare<F>(begin(Verb::require, place, field), comparison, value, reason);
    }

    /// Like the overload above, but compares a whole row.
    template <detail::Place P, class T = typename detail::Implied<P>::Row>
    void require(const P& place, Is comparison, const T& row, std::string_view reason) {
        compare<detail::RowType<P, T>>(begin<T>(Verb::require, place), comparison, row, reason);
    }

    /// Rejects the set unless the staged row equals the snapshot's, or is absent in both. Call this
    /// before the set's own writes to the row.
    template <class T = void, detail::Place P>
    void require_unchanged(const P& place) {
        finish(begin<T>(Verb::require_unchanged, place));
    }

    /// Like the overload above, but checks only one field.
    template <detail::Place P, class T, class F>
    void require_unchanged(const P& place, F T::*field) {
        finish(begin(Verb::require_unchanged, place, field));
    }

    /// Sends an event, which is seen only if the set is accepted.
    template <detail::Described E>
    [[gnu::always_inline]] void emit(const E& event) {
        const detail::TypeInfo& type = detail::info_of<E>();
        E* const kept = buffer_->arena.keep(event);
        if (is_direct() && !buffer_->traced && !detail::holds_provisional(*kept)) {
            buffer_->writer->send(detail::view_of(type, kept), *set_);
        } else {
            finish(message(Verb::emit, kept));
        }
    }

    /// Hands an operation to its acceptor, which works on the staged state.
    template <detail::Described Operation>
    void apply(const Operation& operation) {
        finish(message(Verb::apply, buffer_->arena.keep(operation)));
    }

    /// Overloads for run-time types. A number is converted to the field's type if it fits. Any
    /// other value of the wrong type throws `Error`.
    void set(const Address& address, ValueView value);
    void add(const Address& address, ValueView amount);
    void subtract(const Address& address, ValueView amount);
    void insert(const Address& address, ValueView row);
    void remove(const Address& address);
    void require(const Address& address, Is comparison, ValueView value, std::string_view reason);
    void require_unchanged(const Address& address);
    void emit(ValueView event);
    void apply(ValueView operation);

    /// Makes any of the updates above that take only an address and perhaps a value. Where that
    /// update would throw out of an acceptor, this returns false instead, and the acceptor should
    /// return. It is meant for languages that C++ exceptions cannot pass through.
    [[nodiscard]] bool make_update(Verb verb, const Address& address, ValueView value = {});

    /// Sets of a higher priority are validated first. The default is the proposing rule's.
    void set_priority(std::int32_t priority) {
        set_->priority = priority;
        buffer_->prioritised = true;
    }
    [[nodiscard]] std::int32_t priority() const { return set_->priority; }

    /// Returns the entity on whose behalf the set acts, which may be null.
    [[nodiscard]] Entity actor() const { return set_->actor; }

protected:
    template <class T, class... Argument>
    friend T detail::construct(Argument&&... arguments);

    /// If `validator` is not null, each update is applied immediately.
    UpdateSet(detail::ProposalBuffer& buffer, detail::SetRecord& set, detail::RuleId author,
              const detail::Access* access, detail::Validator* validator = nullptr)
        : buffer_{&buffer}, set_{&set}, access_{access}, validator_{validator}, author_{author} {}

    using Record = detail::UpdateRecord;

    void refuse(Code code, std::string_view reason) {
        detail::reject(*set_, buffer_->arena, code, author_, reason);
        if (validator_ != nullptr) {
            throw detail::SetRejected{};
        }
    }

    /// Copies `value`, converted to the type that `update` targets. Returns null if it cannot fit.
    void* operand(const detail::UpdateRecord& update, ValueView value);
    void store_amount(detail::UpdateRecord& update, ValueView amount);

    /// Makes the record of an event or operation. A typed value must stay alive until it has been
    /// applied, and a typed event until the commit. A value of a run-time type is copied.
    template <class T>
    [[gnu::always_inline]] Record& message(Verb verb, T* value) {
        static_assert(std::is_class_v<T> && !detail::TableType<T>,
                      "an event or operation is a described struct, not a table or an enumeration");
        const detail::TypeInfo& type = detail::info_of<T>();
        Record& update = blank(verb);
        update.type = &type;
        update.value = value;
        return update;
    }
    Record& message(Verb verb, ValueView value);

    // Forced inline, so that the throw has no frame to unwind below the acceptor's.
    [[gnu::always_inline]] void finish(Record& update) {
        if (!try_finish(update)) [[unlikely]] {
            throw detail::SetRejected{};
        }
    }

    /// Returns false if an acceptor's set is rejected, by this update or an earlier one.
    [[gnu::always_inline]] bool try_finish(Record& update) {
        if (access_ != nullptr) {
            access_->check(update);
        }
        if (validator_ == nullptr) {
            set_->append(update);
            return true;
        }
        return set_->outcome == nullptr && buffer_->appliers->of(update)(*validator_, update);
    }

    template <class T, class P = Entity>
    [[nodiscard, gnu::always_inline]] detail::StoreTarget target() const {
        return {detail::info_of<T>(), detail::mode_for<P>({}).role, author_};
    }

    detail::ProposalBuffer* buffer_;
    detail::SetRecord* set_;
    const detail::Access* access_;
    detail::Validator* validator_;
    detail::RuleId author_;

private:
    // The record is constructed in its final location. Building it on the stack and copying it
    // would stall the processor, which cannot forward narrow stores to a wide load.
    [[gnu::always_inline]] Record& blank(Verb verb, std::uint32_t offset = detail::whole_row,
                                         detail::UpdateMode mode = {}) {
        if (detail::needs_snapshot(verb)) {
            buffer_->needs_snapshot = true;
        }
        void* place = validator_ != nullptr
                          ? &buffer_->draft
                          : buffer_->arena.allocate(sizeof(Record), alignof(Record));
        return *::new (place) Record{nullptr, nullptr, {0}, {nullptr}, offset, author_, verb, mode};
    }

    template <class T, class P>
    [[gnu::always_inline]] Record& begin(Verb verb, const P& place,
                                         std::uint32_t offset = detail::whole_row,
                                         Kind number = {}) {
        const detail::TypeInfo& type = detail::info_of<typename detail::RowAt<P, T>::Stored>();
        Record& update = blank(verb, offset, detail::mode_for<P>(number));
        update.type = &type;
        detail::locate(update, place, validator_ != nullptr ? nullptr : &buffer_->arena);
        return update;
    }

    template <class P, class T, class F>
    [[gnu::always_inline]] Record& begin(Verb verb, const P& place, F T::*field) {
        return begin<T>(verb, place, detail::offset_of<detail::RowType<P, T>>(field));
    }

    Record& begin(Verb verb, const Address& address);

    /// Calls `use` with a copy of `value` converted to `To`, if it fits. Even an acceptor's value
    /// is copied, since it may lie in a row that the write will move.
    template <class To, class From, class Use>
    [[gnu::always_inline]] static bool with_fitted(const From& value, const Use& use) {
        if constexpr (std::is_same_v<To, From>) {
            To copy = value;
            use(copy);
            return true;
        } else {
            std::optional<To> fitted = detail::fit<To>(value);
            return fitted && (use(*fitted), true);
        }
    }

    template <class To, class From>
    [[gnu::always_inline]] void write(Record& update, const From& value) {
        if (!with_fitted<To>(
                value, [&](To & fitted) __attribute__((always_inline)) {
                    update.value =
                        validator_ != nullptr ? &fitted : buffer_->arena.keep(std::move(fitted));
                    finish(update);
                })) {
            misfit(*update.type, update.offset);
        }
    }

    /// Returns whether this is an acceptor's update, which may write its row without a record.
    [[nodiscard, gnu::always_inline]] bool is_direct() const {
        return validator_ != nullptr && set_->outcome == nullptr;
    }

    template <class To, class T, class P, class From>
    [[gnu::always_inline]] void overwrite(const P& place, std::uint32_t offset, const From& value) {
        if constexpr (std::is_trivially_copyable_v<To> && detail::InColumn<P>) {
            void* written = nullptr;
            if (is_direct()) {
                with_fitted<To>(
                    value, [&](const To& fitted) __attribute__((always_inline)) {
                        const detail::OpenColumn rows = buffer_->writer->open(target<T, P>());
                        if (rows.column != nullptr && !detail::holds_provisional(fitted)) {
                            written = rows.set(detail::entity_of(place), offset, fitted);
                        }
                    });
            }
            if (written != nullptr) [[likely]] {
                return;
            }
        }
        record_set<To, T>(place, offset, value);
    }

    template <class To, class T, class P, class From>
    [[gnu::noinline]] void record_set(const P& place, std::uint32_t offset, const From& value) {
        write<To>(begin<T>(Verb::set, place, offset), value);
    }

    template <Verb V, class To, class T, class P, class From>
    [[gnu::always_inline]] void change(const P& place, std::uint32_t offset, const From& amount) {
        constexpr Kind kind = detail::number_kind<To>();
        const std::optional<To> fitted = detail::fit<To>(amount);
        if (!fitted) {
            return misfit(detail::info_of<typename detail::RowAt<P, T>::Stored>(), offset);
        }
        if (validator_ == nullptr) {
            return record_sum<V, kind, T>(place, offset, *fitted);
        }
        if constexpr (detail::InColumn<P>) {
            const detail::OpenColumn rows = buffer_->writer->open(target<T, P>());
            if (rows.column != nullptr && set_->outcome == nullptr &&
                rows.add(detail::entity_of(place), offset, detail::raw_number(*fitted),
                         V == Verb::subtract) != nullptr) [[likely]] {
                return;
            }
        }
        record_sum_apart<V, kind, T, P>(place, offset, *fitted);
    }

    template <Verb V, Kind K, class T, class P, class To>
    [[gnu::noinline]] void record_sum_apart(detail::Passed<P> place, std::uint32_t offset,
                                            To amount) {
        record_sum<V, K, T>(place, offset, amount);
    }

    template <Verb V, Kind K, class T, class P, class To>
    [[gnu::always_inline]] void record_sum(const P& place, std::uint32_t offset, To amount) {
        Record& update = begin<T>(V, place, offset, K);
        if constexpr (K == Kind::decimal) {
            update.value = buffer_->arena.keep(amount);
        } else {
            std::memcpy(&update.amount, &amount, sizeof amount);
        }
        finish(update);
    }

    template <class To, class From>
    void compare(Record& update, Is comparison, const From& value, std::string_view reason) {
        std::optional<To> fitted = detail::fit<To>(value);
        if (!fitted) {
            return misfit(*update.type, update.offset);
        }
        finish_comparison(update, comparison, buffer_->arena.keep(std::move(*fitted)), reason);
    }

    template <class T>
    [[gnu::always_inline]] void give(Entity entity, const T& component) {
        if constexpr (std::is_base_of_v<ValueView, T>) {
            insert(Address::component(component.type(), entity), component);
        } else {
            insert(entity, component);
        }
    }

    Entity spawn_bare(std::string_view name);
    void finish_comparison(Record& update, Is comparison, void* value, std::string_view reason);
    void write_dynamic(Verb verb, const Address& address, ValueView value);
    void misfit(const detail::TypeInfo& type, std::uint32_t offset);
    static std::string misfit_reason(const detail::TypeInfo& type, std::uint32_t offset);
};

}  // namespace takt
