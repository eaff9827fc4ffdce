#pragma once

#include <takt/detail/arena.hpp>
#include <takt/detail/pod_vector.hpp>
#include <takt/value.hpp>

#include <span>

namespace takt::detail {

/// A submitted action.
struct Input {
    Entity actor;
    ValueView action;
};

/// Owns submitted actions, in the order of submission. `clear` keeps the memory for reuse.
class InputQueue {
public:
    InputQueue() = default;
    InputQueue(const InputQueue& other) { append(other); }
    InputQueue(InputQueue&& other) noexcept = default;
    InputQueue& operator=(const InputQueue& other) {
        if (this != &other) {
            clear();
            append(other);
        }
        return *this;
    }
    InputQueue& operator=(InputQueue&& other) noexcept = default;
    ~InputQueue() = default;

    /// Appends a copy of `action`.
    void add(Entity actor, ValueView action) {
        add_kept(actor, info_of(action), values_.copy(info_of(action), action.data()));
    }

    /// Appends a copy of a C++ action, whose description is `type`.
    template <class Action>
    void add(Entity actor, const TypeInfo& type, const Action& action) {
        add_kept(actor, type, values_.keep(action));
    }

    void append(std::span<const Input> others) {
        for (const Input& input : others) {
            add(input.actor, input.action);
        }
    }

    void clear() {
        inputs_.clear();
        values_.reset();
    }

    [[nodiscard]] bool empty() const { return inputs_.empty(); }
    [[nodiscard]] std::size_t size() const { return inputs_.size(); }
    [[nodiscard]] const Input* begin() const { return inputs_.begin(); }
    [[nodiscard]] const Input* end() const { return inputs_.end(); }
    const Input& operator[](std::size_t position) const { return inputs_[position]; }

private:
    [[gnu::always_inline]] void add_kept(Entity actor, const TypeInfo& type, const void* action) {
        Input& input = inputs_.add();
        input.actor = actor;
        input.action = view_of(type, action);
    }

    PodVector<Input> inputs_;
    Arena values_;
};

}  // namespace takt::detail
