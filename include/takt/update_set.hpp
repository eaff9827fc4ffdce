#pragma once

#include <takt/detail/access.hpp>
#include <takt/detail/place.hpp>
#include <takt/detail/staged_writer.hpp>

#include <span>
#include <string_view>

namespace takt {
namespace detail {

/// Leaves an acceptor whose set has been rejected. It is no std::exception, so that the acceptor's
/// own handlers let it pass; one that swallows it meets it again at its next update.
struct SetRejected {};
}  // namespace detail

/// A list of updates that commits whole or leaves no trace. They apply in order, on top of the sets
/// accepted before this one. This is a handle, good until the rule that got it returns.
///
/// A *place* is an `Entity`, `if_alive(entity)`, `takt::resource` or `Table::row(key)`.
///
///     auto set = ctx.propose();
///     set.subtract(ann, &Purse::coins, 7);
///     set.add(bob, &Purse::coins, 7);
///     set.emit(Paid{ann, bob});
class UpdateSet {
public:
    /// Replaces a row that exists. A write conflict if another set or a rewrite has changed it.
    template <detail::Place P, class T = typename detail::Implied<P>::Row>
    [[gnu::always_inline]] void set(const P& place, const T& row) {
        overwrite<detail::RowType<P, T>, T>(place, detail::whole_row, row);
    }

    /// Replaces one field. A write conflict only if that field has been changed.
    template <detail::Place P, class T, class F, class V = F>
    [[gnu::always_inline]] void set(const P& place, F T::*field, const V& value) {
        overwrite<F, T>(place, detail::offset_of<detail::RowType<P, T>>(field), value);
    }

    /// Adds to a number. Never conflicts. Rejected on overflow, or if `amount` does not fit.
    template <detail::Place P, class T, class F, class V>
    [[gnu::always_inline]] void add(const P& place, F T::*field, const V& amount) {
        change<Verb::add, F, T>(place, detail::offset_of<detail::RowType<P, T>>(field), amount);
    }

    /// The same, taking away.
    template <detail::Place P, class T, class F, class V>
    [[gnu::always_inline]] void subtract(const P& place, F T::*field, const V& amount) {
        change<Verb::subtract, F, T>(place, detail::offset_of<detail::RowType<P, T>>(field),
                                     amount);
    }

    /// Adds to a table's value that is itself a number.
    template <class Table, class V>
    void add(const TableRow<Table>& row, const V& amount) {
        change<Verb::add, typename Table::Mapped, void>(row, detail::whole_row, amount);
    }

    /// The same, taking away.
    template <class Table, class V>
    void subtract(const TableRow<Table>& row, const V& amount) {
        change<Verb::subtract, typename Table::Mapped, void>(row, detail::whole_row, amount);
    }

    /// Creates a row. Rejected if it exists.
    template <detail::Place P, class T = typename detail::Implied<P>::Row>
    [[gnu::always_inline]] void insert(const P& place, const T& row) {
        write<detail::RowType<P, T>>(begin<T>(Verb::insert, place), row);
    }

    /// Removes a row. Rejected if it is absent. A table's row needs no `T`.
    template <class T = void, detail::Place P>
    void remove(const P& place) {
        finish(begin<T>(Verb::remove, place));
    }

    /// Creates an entity. The handle is provisional: it is valid anywhere in this set, fields and
    /// keys included, and becomes the real id if the set is accepted. An acceptor gets the real id.
    template <class... T>
        requires(!(std::is_convertible_v<T, std::string_view> || ...))
    Entity spawn(const T&... components) { return spawn(std::string_view{}, components...); }

    /// Creates an entity with a name. Rejected if the name is taken. An empty name is no name.
    /// A component may also be a `Value` of a run-time type.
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
    /// test the world rather than arguments, use the forms below: the snapshot may be out of date.
    void require(bool condition, std::string_view reason) {
        if (!condition) [[unlikely]] {
            refuse(Code::requirement, reason);
        }
    }

    /// Rejects the set unless the staged field, at this point of the set, compares so to `value`.
    template <detail::Place P, class T, class F, class V = F>
    void require(const P& place, F T::*field, Is comparison, const V& value,
                 std::string_view reason) {
        compare<F>(begin(Verb::require, place, field), comparison, value, reason);
    }

    /// The same for a whole row.
    template <detail::Place P, class T = typename detail::Implied<P>::Row>
    void require(const P& place, Is comparison, const T& row, std::string_view reason) {
        compare<detail::RowType<P, T>>(begin<T>(Verb::require, place), comparison, row, reason);
    }

    /// Rejects the set unless the staged row is as in the snapshot, or absent in both. Put it
    /// before this set's own writes to the row.
    template <class T = void, detail::Place P>
    void require_unchanged(const P& place) {
        finish(begin<T>(Verb::require_unchanged, place));
    }

    /// The same for one field.
    template <detail::Place P, class T, class F>
    void require_unchanged(const P& place, F T::*field) {
        finish(begin(Verb::require_unchanged, place, field));
    }

    /// Sends an event, which is seen only if the set is accepted.
    template <detail::Described E>
    [[gnu::always_inline]] void emit(const E& event) {
        const detail::TypeInfo& type = detail::info_of<E>();
        E* const kept = lane_->arena.keep(event);
        if (is_direct() && !lane_->traced && !detail::holds_provisional(*kept)) {
            lane_->writer->send({type, kept}, *set_);
        } else {
            finish(message(Verb::emit, kept));
        }
    }

    /// Hands an operation to its acceptor, which works on the staged state.
    template <detail::Described Operation>
    void apply(const Operation& operation) {
        finish(message(Verb::apply, lane_->arena.keep(operation)));
    }

    /// The same updates through run-time types. A number converts to the field's type if it fits;
    /// any other value of the wrong type throws `Error`.
    void set(const Address& address, ValueView value);
    void add(const Address& address, ValueView amount);
    void subtract(const Address& address, ValueView amount);
    void insert(const Address& address, ValueView row);
    void remove(const Address& address);
    void require(const Address& address, Is comparison, ValueView value, std::string_view reason);
    void require_unchanged(const Address& address);
    void emit(ValueView event);
    void apply(ValueView operation);

    /// Sets of a higher priority are validated first. The default is the proposing rule's.
    void set_priority(std::int32_t priority) {
        set_->priority = priority;
        lane_->prioritised = true;
    }
    [[nodiscard]] std::int32_t priority() const { return set_->priority; }

    /// On whose behalf the set acts. May be null.
    [[nodiscard]] Entity actor() const { return set_->actor; }

    /// Only the engine makes one. With a validator, each update is applied at once.
    UpdateSet(detail::Lane& lane, detail::SetRecord& set, detail::RuleId author,
              const detail::Access* access, detail::Validator* validator = nullptr)
        : lane_{&lane}, set_{&set}, access_{access}, validator_{validator}, author_{author} {}

protected:
    using Record = detail::UpdateRecord;

    void refuse(Code code, std::string_view reason) {
        detail::reject(*set_, lane_->arena, code, author_, reason);
        if (validator_ != nullptr) {
            throw detail::SetRejected{};
        }
    }

    /// Copies a value for `update`, converted to the type that it targets. Null if it does not fit.
    void* operand(const detail::UpdateRecord& update, ValueView value);
    void store_amount(detail::UpdateRecord& update, ValueView amount);

    /// An event or operation. A typed one must last until it has been applied, and an event until
    /// the commit. A run-time one is copied.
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
        if (access_ != nullptr) {
            access_->check(update);
        }
        if (validator_ == nullptr) {
            set_->append(update);
        } else if (set_->outcome != nullptr || !lane_->appliers->of(update)(*validator_, update))
            [[unlikely]] {
            throw detail::SetRejected{};
        }
    }

    template <class T, class P = Entity>
    [[nodiscard, gnu::always_inline]] detail::StoreTarget target() const {
        return {detail::info_of<T>(), detail::mode_for<P>({}).role, author_};
    }

    detail::Lane* lane_;
    detail::SetRecord* set_;
    const detail::Access* access_;
    detail::Validator* validator_;
    detail::RuleId author_;

private:
    // A record is written where it will stay. Building it on the stack and copying it there stalls
    // the processor, which cannot forward narrow stores to a wide load.
    [[gnu::always_inline]] Record& blank(Verb verb, std::uint32_t offset = detail::whole_row,
                                         detail::UpdateMode mode = {}) {
        if (detail::looks_back(verb)) {
            lane_->looks_back = true;
        }
        void* place = validator_ != nullptr
                          ? &lane_->draft
                          : lane_->arena.allocate(sizeof(Record), alignof(Record));
        return *::new (place) Record{nullptr, nullptr, {0}, {nullptr}, offset, author_, verb, mode};
    }

    template <class T, class P>
    [[gnu::always_inline]] Record& begin(Verb verb, const P& place,
                                         std::uint32_t offset = detail::whole_row,
                                         Kind number = {}) {
        const detail::TypeInfo& type = detail::info_of<typename detail::RowAt<P, T>::Stored>();
        Record& update = blank(verb, offset, detail::mode_for<P>(number));
        update.type = &type;
        detail::locate(update, place, validator_ != nullptr ? nullptr : &lane_->arena);
        return update;
    }

    template <class P, class T, class F>
    [[gnu::always_inline]] Record& begin(Verb verb, const P& place, F T::*field) {
        return begin<T>(verb, place, detail::offset_of<detail::RowType<P, T>>(field));
    }

    Record& begin(Verb verb, const Address& address);

    /// Calls `use` with a copy of `value` as a `To`, unless it does not fit. Even an acceptor's
    /// value is copied, since it may lie in a row that the write will move.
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
                        validator_ != nullptr ? &fitted : lane_->arena.keep(std::move(fitted));
                    finish(update);
                })) {
            misfit(*update.type, update.offset);
        }
    }

    /// Whether the update is an acceptor's, and may go straight to its row with no record.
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
                        const detail::OpenColumn rows = lane_->writer->open(target<T, P>());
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
            const detail::OpenColumn rows = lane_->writer->open(target<T, P>());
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
            update.value = lane_->arena.keep(amount);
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
        finish_comparison(update, comparison, lane_->arena.keep(std::move(*fitted)), reason);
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
};

}  // namespace takt
