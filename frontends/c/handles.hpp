// What a handle of the C interface stands for, and the guard that every function runs under.

#pragma once

#include <takt/takt.h>
#include <takt/c_models.hpp>
#include <takt/link.hpp>
#include <takt/match.hpp>

#include <atomic>
#include <map>
#include <sstream>
#include <variant>

namespace takt::c {

struct Refusal : Error {
    Refusal(takt_status code, const std::string& problem) : Error{problem}, status{code} {}

    takt_status status;
};

/// What the last call that could run ticks gave.
struct News {
    void add(const TickReport& report, bool with_events);

    std::vector<Receipt> receipts;
    std::vector<Explanation> rejections;
    std::vector<Explanation> failures;
    std::vector<Effect> events;
};

/// What a handle gives out lasts until the same `function` gives out more.
class Results {
public:
    template <class T>
    T& keep(const char* function, T value) {
        const auto held = std::make_shared<T>(std::move(value));
        kept_[function] = held;
        return *held;
    }

    void give(const char* function, std::string text, const char** to);
    void give(const char* function, std::string bytes, takt_bytes* to);

private:
    std::map<std::string_view, std::shared_ptr<void>> kept_;
};

struct Object : Results {
    using Thing = std::variant<std::monostate, Simulation, World, Match, Lockstep, Spectator,
                               std::shared_ptr<Link>>;

    /// A model's `thing` is empty.
    Object(std::shared_ptr<const Model> its_model, Thing its_thing);

    /// These throw `Refusal` for another kind of object.
    template <class T>
    T& as(const char* kind) {
        T* const held = std::get_if<T>(&thing);
        return held != nullptr ? *held : throw wrong_kind(kind);
    }
    template <class Visit>
    auto visit_peer(const Visit& visit) {
        auto* const spectator = std::get_if<Spectator>(&thing);
        return spectator != nullptr ? visit(*spectator)
                                    : visit(as<Lockstep>("a session or a spectator"));
    }
    Simulation& simulation();
    const World& world();
    [[nodiscard]] Refusal wrong_kind(const std::string& wanted) const;

    /// Forgets the last news, and all that was read of the world, before a call that may change it.
    News& begin_change();

    struct Rows {
        std::vector<Entity> entities;
        Value rows;
    };

    std::shared_ptr<const Model> model;
    std::vector<Type> actions;  ///< Both are listed when they are first needed.
    std::vector<Type> model_types;
    std::unique_ptr<std::ostringstream> tape;  ///< A recording in memory. It outlives `thing`.
    bool is_recording = false;
    News news;
    Thing thing;
    std::map<std::string, Rows, std::less<>> columns;
    std::atomic_flag is_busy;
};

/// Has an object to itself, and keeps it alive, while it exists.
class Use {
public:
    explicit Use(takt_handle handle);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() { object_->is_busy.clear(); }

    Object* operator->() const { return object_.get(); }
    Object& operator*() const { return *object_; }

private:
    std::shared_ptr<Object> object_;
};

void give_handle(std::shared_ptr<const Model> model, Object::Thing thing, takt_handle* to);

/// Notes the exception that is being handled, for `takt_error`.
takt_status status_of_exception() noexcept;

template <class Body>
takt_status guarded(const Body& body) noexcept {
    try {
        body();
        return TAKT_OK;
    } catch (...) {
        return status_of_exception();
    }
}

/// Runs `body` with the handle's object.
template <class Body>
takt_status with(takt_handle handle, const Body& body) noexcept {
    return guarded([&] { body(*Use{handle}); });
}

template <class T>
void give(T* to, const std::type_identity_t<T>& value) {
    to != nullptr ? void(*to = value) : void();
}

/// These throw `Error`, naming the argument, if it is null.
std::string required(const char* text, const char* argument);
std::string_view required(const void* data, std::size_t size, const char* argument);

inline Entity entity_of(takt_entity bits) {
    return std::bit_cast<Entity>(bits);
}

inline takt_entity bits_for(Entity entity) {
    return std::bit_cast<takt_entity>(entity);
}

/// Reads an action of the object's model. Defined in simulations.cpp.
Value action_from(Object& object, const char* action, const char* fields);

/// Returns the model's defaults, with the members of an optional JSON object. Defined in
/// models.cpp.
Value parameters_from(const Model& model, const char* json);

}  // namespace takt::c
