#include "c/handles.hpp"

#include <takt/text.hpp>

#include <mutex>
#include <unordered_map>

namespace takt::c {
namespace {

struct Registry {
    std::mutex mutex;
    std::unordered_map<takt_handle, std::shared_ptr<Object>> objects;
    std::uintptr_t last = 0;
};

// It is never destroyed, since a host's finalizers may free handles while the process ends.
Registry& registry() {
    static Registry& only = *new Registry;
    return only;
}

// A fixed buffer can hold an error even when memory has run out.
thread_local std::array<char, 2048> last_error{};

Refusal unknown(takt_handle handle) {
    return {TAKT_BAD_HANDLE, handle == nullptr ? "the handle is null"
                                               : "the handle has been freed, or never was one"};
}

takt_status fail_with(takt_status status, std::string_view text) {
    std::size_t length = std::min(text.size(), last_error.size() - 1);
    while (length != text.size() && length != 0 &&
           (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80) {
        --length;
    }
    last_error.at(text.copy(last_error.data(), length)) = '\0';
    return status;
}

}  // namespace

void News::add(const TickReport& report, bool with_events) {
    receipts.insert(receipts.end(), report.receipts.begin(), report.receipts.end());
    rejections.insert(rejections.end(), report.rejections.begin(), report.rejections.end());
    failures.insert(failures.end(), report.failures.begin(), report.failures.end());
    for (const Event& event : with_events ? report.events : std::span<const Event>{}) {
        events.push_back({0, report.tick, Effect::State::confirmed, true, event});
    }
}

void Results::give(const char* function, std::string text, const char** to) {
    c::give(to, keep(function, std::move(text)).c_str());
}

void Results::give(const char* function, std::string bytes, takt_bytes* to) {
    const std::string& held = keep(function, std::move(bytes));
    c::give(to, {reinterpret_cast<const std::uint8_t*>(held.data()), held.size()});
}

Object::Object(std::shared_ptr<const Model> its_model, Thing its_thing)
    : model{std::move(its_model)}, thing{std::move(its_thing)} {}

Refusal Object::wrong_kind(const std::string& wanted) const {
    constexpr std::array kinds{"model",   "simulation", "world", "match",
                               "session", "spectator",  "link"};
    return {TAKT_BAD_HANDLE,
            "this takes " + wanted + ", but the handle is of a " + kinds.at(thing.index())};
}

Simulation& Object::simulation() {
    auto* const match = std::get_if<Match>(&thing);
    return match != nullptr ? match->sim() : as<Simulation>("a simulation or a match");
}

const World& Object::world() {
    return std::visit(
        [&]<class T>(const T& held) -> const World& {
            if constexpr (std::is_same_v<T, World>) {
                return held;
            } else if constexpr (requires { held.world(); }) {
                return held.world();
            } else {
                throw wrong_kind("something that has a world");
            }
        },
        thing);
}

News& Object::begin_change() {
    columns.clear();
    return news = {};
}

Use::Use(takt_handle handle) {
    const std::lock_guard lock{registry().mutex};
    const auto found = registry().objects.find(handle);
    object_ = found != registry().objects.end() ? found->second : throw unknown(handle);
    if (object_->is_busy.test_and_set()) {
        throw Refusal{TAKT_BUSY, "another call is using the handle"};
    }
}

void give_handle(std::shared_ptr<const Model> model, Object::Thing thing, takt_handle* to) {
    if (to == nullptr) {
        throw Error{"the pointer for the new handle is null"};
    }
    auto object = std::make_shared<Object>(std::move(model), std::move(thing));
    const std::lock_guard lock{registry().mutex};
    if (registry().last == UINTPTR_MAX) {
        throw Error{"all the numbers for handles have been used"};
    }
    *to = registry()
              .objects.emplace(std::bit_cast<takt_handle>(++registry().last), std::move(object))
              .first->first;
}

takt_status status_of_exception() noexcept {
    try {
        throw;
    } catch (const Refusal& refusal) {
        return fail_with(refusal.status, refusal.what());
    } catch (const std::bad_alloc&) {
        return fail_with(TAKT_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& error) {
        return fail_with(TAKT_ERROR, error.what());
    } catch (...) {
        return fail_with(TAKT_ERROR, "a rule threw something that is no exception");
    }
}

std::string required(const char* text, const char* argument) {
    return text != nullptr ? text : throw Error{std::string{argument} + " is null"};
}

std::string_view required(const void* data, std::size_t size, const char* argument) {
    return data != nullptr || size == 0 ? std::string_view{static_cast<const char*>(data), size}
                                        : throw Error{std::string{argument} + " is null"};
}

}  // namespace takt::c

const char* takt_version() {
    return TAKT_VERSION;
}

const char* takt_error() {
    return takt::c::last_error.data();
}

takt_status takt_free(takt_handle handle) {
    using namespace takt::c;
    return guarded([&] {
        std::unique_lock lock{registry().mutex};
        const auto freed = registry().objects.extract(handle);
        lock.unlock();
        freed ? void() : throw unknown(handle);
    });
}
