// Operations and their acceptors.

#include "transaction/validator.hpp"

#include <takt/staged.hpp>

namespace takt {
namespace detail {
namespace {

constexpr int max_depth = 64;

/// Leaves an acceptor whose set has been rejected. It is no std::exception, so that the acceptor's
/// own handlers let it pass; one that swallows it meets it again at its next update.
struct SetRejected {};

}  // namespace

bool Validator::accept(UpdateRecord& update) {
    const Rule* acceptor = plan_.of(*update.type).acceptor;
    if (acceptor == nullptr) {
        return reject(
            Code::no_acceptor, update.author,
            "nothing accepts " + update.type->name + ": register an acceptor with accept");
    }
    if (depth_ == max_depth) {
        return reject(Code::too_deep, update.author, "operations are nested more than 64 deep");
    }
    if (!resolve_handles(update, *update.type, update.value)) {
        return false;
    }
    Staged staged{{lane_, *set_, acceptor->id, acceptor->access.get(), this},
                  transaction_.storage(),
                  invocation_of(*acceptor)};
    Value result;
    ++depth_;
    try {
        (*acceptor)(
            {.context = &staged, .tool = &staged, .rows = &update.value, .result = &result});
    } catch (const SetRejected&) {  // The set has its outcome.
    } catch (...) {
        set_->outcome = nullptr;  // A throw stands even over a `reject`, so that it is reported.
        reject_for_throw(*acceptor);
    }
    if (--depth_ != 0) {
        if (result || nested_result_) {
            nested_result_ = std::move(result);
        }
    } else if (result) {
        result_ = std::move(result);
    }
    return !set_->rejected();
}

void Validator::apply_for_acceptor(UpdateRecord* update) {
    if (set_->rejected() || !apply(*update)) {
        throw SetRejected{};
    }
}

void apply_now(Validator& validator, UpdateRecord* update) {
    validator.apply_for_acceptor(update);
}

}  // namespace detail

Value Staged::take_result() {
    return validator_->take_result();
}

}  // namespace takt
