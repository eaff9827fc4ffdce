#pragma once

#include <takt/check.hpp>
#include <takt/simulation.hpp>
#include <takt/staged.hpp>

namespace takt::detail {

/// What the engine has lent to the call of a script that is running. A script's `ctx`, `world` and
/// `staged` are all this. Asking for what is not there throws `Error`.
struct Frame {
    const Reader* reader = nullptr;
    Context* context = nullptr;
    Staged* staged = nullptr;
    Check* check = nullptr;
    Simulation* sim = nullptr;  ///< In the set-up, where each update is a host edit.
    Rng* host_rng = nullptr;

    static Frame of(Context& context) { return {.reader = &context, .context = &context}; }

    [[nodiscard]] const Reader& world() const {
        return *need(reader, "there is no world here: only a rule, a set-up or a metric has one");
    }

    [[nodiscard]] Context& rule() const {
        return *need(context,
                     "only a rule can do this, and not an invariant, a set-up or a metric");
    }

    [[nodiscard]] Rng& rng() const {
        return context != nullptr ? context->rng()
                                  : *need(host_rng, "only a rule or a set-up can draw");
    }

    template <class T>
    static T* need(T* lent, const char* otherwise) {
        if (lent == nullptr) {
            throw Error{otherwise};
        }
        return lent;
    }
};

/// A set that a call holds. A script has only its position, and the number of the call.
struct LentSet {
    std::optional<UpdateSet> updates;  ///< Empty if it may only be read, or is closed.
    const Proposal* proposal = nullptr;
    Proposal* resolvable = nullptr;
};

}  // namespace takt::detail
