#pragma once

#include <takt/schedule.hpp>

namespace takt {

/// Rules in C++ that a script can add to its model, with `takt.use(name, { "word", ... })`. That
/// gives the script a table of the types' names and the functions.
///
///     takt::Library weather{"weather", add_weather};
///     weather.type<Rain>("Rain").function("is_wet", is_wet);
struct Library {
    /// A function as a script calls it. `function` makes these.
    struct Function {
        std::string name;
        std::vector<Type> parameters;
        bool draws = false;
        std::function<Value(const Reader&, Rng*, std::span<const Value>)> call;
    };

    /// If the schedule has a rule of this name, the library counts as added.
    std::string name;
    std::function<void(Schedule&, const std::vector<std::string>& words)>
        add;  ///< Registers its rules.
    std::vector<std::pair<std::string, Type>> types{};
    std::vector<Function> functions{};

    /// Lets a script name the type `T` as `alias`.
    template <class T>
    Library& type(std::string alias) {
        types.emplace_back(std::move(alias), type_of<T>());
        return *this;
    }

    /// The script passes its `ctx` or `world` first. An argument that it leaves out is that type's
    /// default.
    template <class Result, class... Argument>
    Library& function(std::string called, Result (*body)(const Reader&, Argument...)) {
        return enter<Argument...>(std::move(called), false,
                                  [body](const Reader& world, Rng*, const auto&... given) {
                                      return body(world, given...);
                                  });
    }

    /// The same for one that draws from the calling rule's stream.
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
