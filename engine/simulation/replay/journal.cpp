#include <takt/journal.hpp>

#include "persistence/catalog.hpp"
#include "persistence/replay_writer.hpp"
#include "simulation/reload/reload.hpp"

#include <takt/text.hpp>

namespace takt {

namespace {

void require_one_reload(const detail::Plan& from, const detail::Plan& to) {
    if (to.settings.persistence.sources.reloads != from.settings.persistence.sources.reloads + 1) {
        throw Error{
            "these rules are not one reload on from the earlier ones: make them with "
            "Model::reloaded, or else decode the world under them and start a new journal"};
    }
}

}  // namespace

RulesVersion::RulesVersion(const Model& model)
    : rules_{model.rules()}, plan_{detail::plan_of(rules_)} {
    detail::Encoder out;
    detail::FileHeader::of(*plan_, detail::FileHeader::Content::replay, 0).write(out);
    description_ = out.bytes();
    for (const detail::TypeInfo* type : plan_->types()) {
        out.type(*type);
    }
    digest_ = takt::digest(out.bytes());
}

const Model& RulesVersion::model() const {
    return *plan_->settings.persistence.model;
}

ScriptSources RulesVersion::sources_in(std::string_view description) {
    detail::ValueReader in{nullptr};
    in.open(description, "its rules", 0);
    return detail::FileHeader::read(in).sources;
}

std::string RulesVersion::encode(const World& world) const {
    detail::Encoder out;
    write_world(out, world, readers_of(*plan_));
    return std::string{out.bytes()};
}

World RulesVersion::decode(std::string_view bytes, std::string_view name) const {
    detail::Catalog catalog{plan_, *detail::storage_of(World{})};
    detail::ValueReader in{&catalog};
    in.open(bytes, name, 0);
    return read_world(in).world;
}

World RulesVersion::carry_over(const World& world, const RulesVersion& earlier) const {
    require_one_reload(*earlier.plan_, *plan_);
    World carried = world;
    detail::InputQueue none;
    detail::carry_over(carried, none, *earlier.plan_, plan_);
    return carried;
}

struct Journal::State {
    /// `start` is a world, a size or both, as for a `ReplayWriter`.
    template <class... Start>
    explicit State(std::shared_ptr<const detail::Plan> rules, const Start&... start)
        : plan{std::move(rules)},
          writer{[this](std::string_view piece) { bytes += piece; }, *plan, start...,
                 RecordOptions::Detail::inputs} {}

    detail::ReplayWriter& open_writer() {
        return is_finished ? throw Error{"this journal has been finished"} : writer;
    }

    std::shared_ptr<const detail::Plan> plan;
    std::string bytes;
    detail::ReplayWriter writer;
    std::optional<std::uint64_t> last_tick{};
    bool is_finished = false;
};

Journal::Journal(const RulesVersion& rules, const World& start)
    : state_{std::make_unique<State>(rules.plan_, start)} {
    state_->last_tick = start.tick();
}

Journal::Journal(const RulesVersion& rules, std::uint64_t size)
    : state_{std::make_unique<State>(rules.plan_, size)} {}

Journal::Journal(const RulesVersion& rules, std::uint64_t size, const World& world)
    : state_{std::make_unique<State>(rules.plan_, size, world)} {
    state_->last_tick = world.tick();
}

Journal::Journal(Journal&& other) noexcept = default;
Journal& Journal::operator=(Journal&& other) noexcept = default;
Journal::~Journal() = default;

void Journal::tick(Duration elapsed, const std::vector<Action>& actions, const World& after) {
    if (state_->last_tick && after.tick() != *state_->last_tick + 1) {
        throw Error{"this journal needs the world after tick " +
                    std::to_string(*state_->last_tick + 1) + ", not after tick " +
                    std::to_string(after.tick())};
    }
    std::vector<detail::Input> inputs;
    for (const auto& [actor, action] : actions) {
        if (state_->plan->of(detail::info_of(action)).translators.empty()) {
            throw Error{"no rule translates " + action.type().name() + ", so no tick has run it"};
        }
        inputs.push_back({actor, action});
    }
    state_->open_writer().tick(elapsed, inputs, after, {});
    state_->last_tick = after.tick();
}

void Journal::reload(const RulesVersion& rules) {
    require_one_reload(*state_->plan, *rules.plan_);
    state_->open_writer().edit({.rules = rules.plan_});
    state_->plan = rules.plan_;
}

void Journal::finish(const World& world) {
    state_->open_writer().finish(world);
    state_->is_finished = true;
}

std::string Journal::take() {
    state_->writer.flush();
    return std::exchange(state_->bytes, {});
}

std::string Journal::final_piece(std::uint64_t size, std::string_view world) {
    std::string bytes;
    detail::BlockWriter blocks{[&](std::string_view piece) { bytes += piece; }, size};
    if (!world.empty()) {
        blocks.write(detail::Section::world, world);
    }
    blocks.write(detail::Section::end, {});
    blocks.flush();
    return bytes;
}

}  // namespace takt
