#include "persistence/file_header.hpp"

#include "base/types/digest.hpp"
#include "platform/process.hpp"
#include "rules/access.hpp"

#include <takt/text.hpp>

#include <spdlog/fmt/fmt.h>

namespace takt::detail {
namespace {

std::string describe_build() {
#ifdef __clang__
    const std::string compiler = fmt::format("Clang {}.{}", __clang_major__, __clang_minor__);
#else
    const std::string compiler = fmt::format("GCC {}.{}", __GNUC__, __GNUC_MINOR__);
#endif
#ifdef _LIBCPP_VERSION
    const char* library = "libc++";
#else
    const char* library = "libstdc++";
#endif
#if defined(__x86_64__) && defined(_WIN32)
    const char* processor = "x86-64 Windows";
#elif defined(__wasm__)
    const char* processor = "WebAssembly";
#elif defined(__x86_64__)
    const char* processor = "x86-64";
#elif defined(__aarch64__)
    const char* processor = "aarch64";
#else
    const char* processor = "another CPU";
#endif
    return fmt::format("takt " TAKT_VERSION ", {}, {}, {}, program {:08x}", compiler, library,
                       processor, platform::program_id() >> 32U);
}

/// Hashes a rule's declaration. Omits what depends on the compiler, such as whether it can throw.
std::uint64_t fingerprint(const Rule& rule) {
    Encoder facts;
    const auto add_type = [&](const Type& type) {
        facts.fixed(type ? info_of(type).shape_hash : 0);
    };
    facts.text(is_system(rule) ? rule.stage.name() : "");
    facts.fixed(rule.priority);
    facts.fixed(std::array<std::uint64_t, 3>{rule.conditions.size(), rule.post_steps.size(),
                                             rule.batch_size.value_or(0)});
    add_type(rule.subject);
    for (const ColumnUse& column : rule.columns) {
        add_type(column.type);
        facts.fixed(
            std::array<int, 3>{column.rewrites, static_cast<int>(column.presence), column.watch});
    }
    for (const std::vector<Type>* types :
         {&rule.events, &rule.actions, &rule.owned, &rule.slices}) {
        facts.number(types->size());
        std::ranges::for_each(*types, add_type);
    }
    for (const Period& period : rule.periods) {
        facts.fixed(period);
    }
    return digest(facts.bytes());
}

std::uint64_t fingerprint_order(const Plan& plan) {
    Encoder facts;
    for (const StagePlan& stage : plan.stages) {
        facts.text(stage.stage.name());
        facts.fixed(std::array{stage.in_fixed_loop, stage.shuffled});
        for (const SystemPlan& system : stage.systems) {
            facts.text(system.rule->name);
        }
    }
    for (const RuleList* list : {&plan.resolvers, &plan.constraints}) {
        for (const Rule* rule : *list) {
            facts.text(rule->name);
        }
    }
    for (const Ordered& handler : plan.handlers) {
        facts.text(handler.rule->name);
    }
    return digest(facts.bytes());
}

void write_sources(Encoder& out, const ScriptSources& sources) {
    for (const auto& [name, text] : sources.files) {
        out.text(name);
        out.text(text);
    }
    if (sources.reloads == 0) {
        return;
    }
    out.text({});
    out.number(sources.reloads);
    out.byte(sources.has_main ? 1 : 0);
    out.byte(sources.keeps_parameters ? 1 : 0);
    out.number(sources.roots.size());
    for (const auto& [name, reload] : sources.roots) {
        out.text(name);
        out.number(reload);
    }
    out.number(sources.ids.size());
    for (const auto& [name, id] : sources.ids) {
        out.text(name);
        out.number(id);
    }
    out.number(sources.next_id);
}

ScriptSources read_sources(ValueReader& in) {
    ScriptSources sources;
    for (;;) {
        if (in.left() == 0) {
            return ScriptSources::of_model(std::move(sources.files));
        }
        const std::string name{in.text()};
        if (name.empty()) {
            break;
        }
        sources.files.push_back({name, std::string{in.text()}});
    }
    sources.reloads = in.number_up_to(INT64_MAX);
    sources.has_main = in.flag();
    sources.keeps_parameters = in.flag();
    for (std::size_t left = in.count(2); left != 0; --left) {
        sources.roots.push_back({std::string{in.text()}, in.number()});
    }
    for (std::size_t left = in.count(2); left != 0; --left) {
        const std::string_view name = in.text();
        sources.ids.emplace(name, in.number_up_to(INT64_MAX));
    }
    sources.next_id = in.number_up_to(INT64_MAX);
    in.expect_end();
    if (sources.roots.empty() && (sources.has_main || !sources.files.empty())) {
        in.fail("it has a script, but no file to run");
    }
    return sources;
}

}  // namespace

FileHeader FileHeader::of(const Plan& plan, Content content, std::uint64_t first_tick) {
    static const std::string build = describe_build();
    const Settings& settings = plan.settings;
    FileHeader header{
        content,
        first_tick,
        settings.persistence.model_name(),
        build,
        {{"the order", fingerprint_order(plan)},
         {"the fixed step",
          digest_words({static_cast<std::uint64_t>(settings.step.count()), settings.max_steps})},
         {"the cascade budget", settings.cascade_budget}}};
    for (const Rule& rule : plan.rules) {
        if (rule.kind != RuleKind::outside) {
            header.rules[label_of(rule)] += fingerprint(rule);
        }
    }
    for (const auto& [name, text] : settings.persistence.sources.files) {
        header.rules["script " + in_quotes(name)] = digest(text);
    }
    header.sources = settings.persistence.sources;
    return header;
}

FileHeader FileHeader::read(ValueReader& in) {
    FileHeader header;
    header.content = static_cast<Content>(in.number_up_to(2));
    header.first_tick = in.number_up_to(INT64_MAX);
    header.model = in.text();
    header.build = in.text();
    for (std::size_t left = in.count(9); left != 0; --left) {
        const std::string_view label = in.text();
        header.rules.emplace(label, in.fixed<std::uint64_t>());
    }
    header.sources = read_sources(in);
    return header;
}

void FileHeader::write(Encoder& out) const {
    out.byte(static_cast<std::uint8_t>(content));
    out.number(first_tick);
    out.text(model);
    out.text(build);
    out.number(rules.size());
    for (const auto& [label, hash] : rules) {
        out.text(label);
        out.fixed(hash);
    }
    write_sources(out, sources);
}

std::vector<std::string> rule_differences(const FileHeader& first, const FileHeader& second) {
    std::vector<std::string> found;
    for (const auto& [label, hash] : first.rules) {
        const auto other = second.rules.find(label);
        if (other == second.rules.end() || other->second != hash) {
            found.push_back(label +
                            (other == second.rules.end() ? " was removed" : " was changed"));
        }
    }
    for (const auto& [label, hash] : second.rules) {
        if (!first.rules.contains(label)) {
            found.push_back(label + " was added");
        }
    }
    return found;
}

}  // namespace takt::detail
