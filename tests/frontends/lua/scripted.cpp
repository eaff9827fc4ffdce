#include "frontends/lua/scripted.hpp"

#include "models.hpp"

#include <takt/bundled_libraries.hpp>

namespace test {

takt::Model scripted(const std::string& source) {
    static const takt::ScriptHost host{takt::models::all(), takt::bundled_libraries()};
    return takt::load_script(std::vector<takt::ScriptFile>{{"m.lua", source}}, host);
}

PlayResult::PlayResult(const std::string& source, int ticks, takt::Options options)
    : model{scripted(source)}, sim{model.start(std::move(options))} {
    for (int i = 0; i != ticks; ++i) {
        report = sim.tick();
    }
}

std::string PlayResult::metrics() const {
    std::string text;
    for (const takt::Value& value : model.measure(sim.world())) {
        text += (text.empty() ? "" : " ") + to_string(value);
    }
    return text;
}

std::vector<std::string> PlayResult::troubles() const {
    std::vector<std::string> texts;
    for (const takt::Explanation& rejection : report.rejections) {
        if (rejection.code != Code::threw) {
            texts.push_back(rejection.reason);
        }
    }
    for (const takt::Explanation& failure : report.failures) {
        texts.push_back(failure.detail);
    }
    return texts;
}

std::string evaluated(const std::string& body, const std::string& before) {
    try {
        return PlayResult{before + " takt.metric('m', function(world) " + body + " end)", 0}
            .metrics();
    } catch (const takt::Error& error) {
        return error.what();
    }
}

}  // namespace test
