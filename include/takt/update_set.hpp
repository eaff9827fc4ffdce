#pragma once

#include <takt/detail/access.hpp>
#include <takt/detail/place.hpp>

#include <span>
#include <string_view>

namespace takt {
namespace detail {
class Validator;

/// Applies an update that an acceptor has just made. Leaves the acceptor if the set is rejected.
void apply_now(Validator& validator, UpdateRecord* update);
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
    void set(const P& place, const T& row) {
        write<detail::RowType<P, T>>(begin<T>(Verb::set, place), row);
    }

    /// Replaces one field. A write conflict only if that field has been changed.
    template <detail::Place P, class T, class F, class V = F>
    void set(const P& place, F T::*field, const V& value) {
        write<F>(begin(Verb::set, place, field), value);
    }

    /// Adds to a number. Never conflicts. Rejected on overflow, or if `amount` does not fit.
    template <detail::Place P, class T, class F, class V>
    void add(const P& place, F T::*field, const V& amount) {
        change<F, T>(Verb::add, place, detail::offset_of<detail::RowType<P, T>>(field), amount);
    }

    /// The same, taking away.
    template <detail::Place P, class T, class F, class V>
    void subtract(const P& place, F T::*field, const V& amount) {
        change<F, T>(Verb::subtract, place, detail::offset_of<detail::RowType<P, T>>(field),
                     amount);
    }

    /// Adds to a table's value that is itself a number.
    template <class Table, class V>
    void add(const TableRow<Table>& row, const V& amount) {
        change<typename Table::Mapped, void>(Verb::add, row, detail::whole_row, amount);
    }

    /// The same, taking away.
    template <class Table, class V>
    void subtract(const TableRow<Table>& row, const V& amount) {
        change<typename Table::Mapped, void>(Verb::subtract, row, detail::whole_row, amount);
    }

    /// Creates a row. Rejected if it exists.
    template <detail::Place P, class T = typename detail::Implied<P>::Row>
    void insert(const P& place, const T& row) {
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
    void emit(const E& event) {
        send(Verb::emit, event);
    }

    /// Hands an operation to its acceptor, which works on the staged state.
    template <detail::Described Operation>
    void apply(const Operation& operation) {
        send(Verb::apply, operation);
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
    void refuse(Code code, std::string_view reason) {
        detail::reject(*set_, lane_->arena, code, author_, reason);
        if (validator_ != nullptr) {
            detail::apply_now(*validator_, nullptr);
        }
    }

    /// Copies a value for `update`, converted to the type that it targets. Null if it does not fit.
    void* operand(const detail::UpdateRecord& update, ValueView value);
    void store_amount(detail::UpdateRecord& update, ValueView amount);

    detail::Lane* lane_;
    detail::SetRecord* set_;
    const detail::Access* access_;
    detail::Validator* validator_;
    detail::RuleId author_;

private:
    using Record = detail::UpdateRecord;

    // A record is written where it will stay. Building it on the stack and copying it there stalls
    // the processor, which cannot forward narrow stores to a wide load.
    Record& blank(Verb verb, std::uint32_t offset = detail::whole_row,
                  detail::UpdateMode mode = {}) {
        if (detail::looks_back(verb)) {
            lane_->looks_back = true;
        }
        void* place = lane_->arena.allocate(sizeof(Record), alignof(Record));
        return *::new (place) Record{nullptr, nullptr, {0}, {nullptr}, offset, author_, verb, mode};
    }

    template <class T, class P>
    Record& begin(Verb verb, const P& place, std::uint32_t offset = detail::whole_row,
                  Kind number = {}) {
        Record& update = blank(verb, offset, detail::mode_for<P>(number));
        detail::locate<T>(update, place, lane_->arena);
        return update;
    }

    template <class P, class T, class F>
    Record& begin(Verb verb, const P& place, F T::*field) {
        return begin<T>(verb, place, detail::offset_of<detail::RowType<P, T>>(field));
    }

    Record& begin(Verb verb, const Address& address);

    void finish(Record& update) {
        if (access_ != nullptr) [[unlikely]] {
            access_->check(update);
        }
        if (validator_ != nullptr) {
            detail::apply_now(*validator_, &update);
        } else {
            *set_->tail = &update;
            set_->tail = &update.next;
        }
    }

    template <class To, class From>
    To* keep_as(const Record& update, const From& value) {
        std::optional<To> fitted = detail::fit<To>(value);
        if (!fitted) {
            misfit(*update.type, update.offset);
            return nullptr;
        }
        return lane_->arena.keep(std::move(*fitted));
    }

    template <class To, class From>
    void write(Record& update, const From& value) {
        update.value = keep_as<To>(update, value);
        if (update.value != nullptr) {
            finish(update);
        }
    }

    template <class To, class T, class P, class From>
    void change(Verb verb, const P& place, std::uint32_t offset, const From& amount) {
        Record& update = begin<T>(verb, place, offset, detail::number_kind<To>());
        if constexpr (detail::is_decimal<To>) {
            write<To>(update, amount);
        } else if (const std::optional<To> fitted = detail::fit<To>(amount)) {
            update.amount = 0;
            std::memcpy(&update.amount, &*fitted, sizeof(To));
            finish(update);
        } else {
            misfit(*update.type, update.offset);
        }
    }

    template <class To, class From>
    void compare(Record& update, Is comparison, const From& value, std::string_view reason) {
        finish_comparison(update, comparison, keep_as<To>(update, value), reason);
    }

    template <class T>
    void send(Verb verb, const T& value) {
        Record& update = blank(verb);
        update.type = &detail::info_of<T>();
        update.value = lane_->arena.keep(value);
        static_assert(std::is_class_v<T> && !detail::TableType<T>,
                      "an event or operation is a described struct, not a table or an enumeration");
        finish(update);
    }

    template <class T>
    void give(Entity entity, const T& component) {
        if constexpr (std::is_base_of_v<ValueView, T>) {
            insert(Address::component(component.type(), entity), component);
        } else {
            insert(entity, component);
        }
    }

    Entity spawn_bare(std::string_view name);
    void finish_comparison(Record& update, Is comparison, void* value, std::string_view reason);
    void write_dynamic(Verb verb, const Address& address, ValueView value);
    void send_dynamic(Verb verb, ValueView value);
    void misfit(const detail::TypeInfo& type, std::uint32_t offset);
};

}  // namespace takt
