#pragma once

#include <takt/check.hpp>
#include <takt/simulation.hpp>
#include <takt/staged.hpp>

namespace takt::frontend {

/// The engine objects that the running script call may use. A script's `ctx`, `world` and `staged`
/// all refer to this. The accessors throw `Error` if the call lacks the object.
struct Frame {
    const Reader* reader = nullptr;
    Context* context = nullptr;
    Staged* staged = nullptr;
    Check* check = nullptr;
    Simulation* sim = nullptr;  ///< Set during set-up, where each update is a host edit.
    Rng* host_rng = nullptr;

    static Frame of(Context& context) { return {.reader = &context, .context = &context}; }

    /// Returns whether the call's own updates change the world that it reads.
    [[nodiscard]] bool can_write() const { return staged != nullptr || sim != nullptr; }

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

/// An update set that the current call may use. Scripts hold only its index and generation.
struct BorrowedSet {
    std::optional<UpdateSet> updates;  ///< Empty if the set is read-only or closed.
    const Proposal* proposal = nullptr;
    Proposal* resolvable = nullptr;
};

}  // namespace takt::frontend
