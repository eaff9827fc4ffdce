#pragma once

#include <takt/schedule.hpp>

namespace takt {

/// C++ rules that a script can add to its model with `takt.use(name, { "word", ... })`. That call
/// returns a table of the library's type names and functions.
///
///     takt::Library weather{"weather", add_weather};
///     weather.type<Rain>("Rain").function("is_wet", is_wet);
struct Library {
    /// A type-erased function that scripts can call. `Library::function` creates these.
    struct Function {
        std::string name;
        std::vector<Type> parameters;
        bool draws = false;
        std::function<Value(const Reader&, Rng*, std::span<const Value>)> call;
    };

    /// A script's function that runs as an acceptor does. It gets `staged`, a value and the actor.
    using Step = std::function<void(Staged&, ValueView)>;

    /// A declaration that scripts can make while they load, as `library.name(type, functions...)`.
    struct Rule {
        std::string name;
        std::function<void(Schedule&, const Type&, const std::vector<Step>&)> add;
    };

    /// The library counts as already added if the schedule has a rule of this name.
    std::string name;
    /// Registers the library's rules.
    std::function<void(Schedule&, const std::vector<std::string>& words)> add;
    std::vector<std::pair<std::string, Type>> types{};
    std::vector<Function> functions{};
    std::vector<Rule> rules{};

    /// Lets a script refer to the type `T` as `alias`.
    template <class T>
    Library& type(std::string alias) {
        types.emplace_back(std::move(alias), type_of<T>());
        return *this;
    }

    /// Exposes a function to scripts. The script passes its `ctx` or `world` first. An omitted
    /// argument takes its type's default value.
    template <class Result, class... Argument>
    Library& function(std::string called, Result (*body)(const Reader&, Argument...)) {
        return enter<Argument...>(std::move(called), false,
                                  [body](const Reader& world, Rng*, const auto&... given) {
                                      return body(world, given...);
                                  });
    }

    /// Exposes a function that also draws from the calling rule's random stream.
    template <class Result, class... Argument>
    Library& function(std::string called, Result (*body)(const Reader&, Rng&, Argument...)) {
        return enter<Argument...>(std::move(called), true,
                                  [body](const Reader& world, Rng* rng, const auto&... given) {
                                      return body(world, *rng, given...);
                                  });
    }

private:
    template <class... Argument, class Call>
    Library& enter(std::string called, bool draws, Call call) {
        const auto erased = [call](const Reader& world, Rng* rng,
                                   [[maybe_unused]] std::span<const Value> given) {
            return [&]<std::size_t... I>(std::index_sequence<I...>) {
                return Value::of(
                    call(world, rng, given[I].template as<std::remove_cvref_t<Argument>>()...));
            }
            (std::index_sequence_for<Argument...>{});
        };
        functions.push_back(
            {std::move(called), {type_of<std::remove_cvref_t<Argument>>()...}, draws, erased});
        return *this;
    }
};

}  // namespace takt
