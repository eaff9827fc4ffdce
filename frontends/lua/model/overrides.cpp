#include "lua/model/builder.hpp"

namespace takt::frontend {
namespace {

/// Returns a key for what a declaration defines. Two declarations with the same key conflict.
std::string key_of(const Declaration& call) {
    static const std::map<std::string, std::string> families{{"component", "type"},
                                                             {"record", "type"},
                                                             {"resource", "type"},
                                                             {"enum", "type"},
                                                             {"table", "type"},
                                                             {"param", "param"},
                                                             {"metric", "metric"},
                                                             {"stage", "stage"},
                                                             {"shuffled", "shuffled"},
                                                             {"migrate", "migrate"},
                                                             {"merge", "merge"},
                                                             {"view", "view"},
                                                             {"forget", "forget"},
                                                             {"extend", ""},
                                                             {"model", ""},
                                                             {"step", ""},
                                                             {"setup", ""},
                                                             {"population", ""},
                                                             {"on_new_name", ""},
                                                             {"ends_when", ""},
                                                             {"check", ""},
                                                             {"score", ""},
                                                             {"guess", ""},
                                                             {"secret_replay", ""},
                                                             {"explain", ""},
                                                             {"show_player", ""},
                                                             {"show_table", ""},
                                                             {"label", "label"},
                                                             {"narrate", "narrate"},
                                                             {"bookkeeping", "bookkeeping"},
                                                             {"candidates", "candidates"},
                                                             {"legal_actions", "candidates"}};
    const auto family = families.find(call.kind);
    if (family != families.end() && family->second.empty()) {
        return call.kind;
    }
    if (call.kind != "use" && call.kind != "allow" && call.kind != "secret" &&
        call.kind != "announces" && call.kind != library_rule_kind) {
        return (family == families.end() ? "rule" : family->second) + ' ' + call.arguments[0].text;
    }
    std::string key = call.kind;
    for (const UntypedValue& argument : call.arguments.items) {
        key += argument.form == UntypedValue::Form::string ? '\n' + argument.text : "";
        for (const UntypedValue& word : argument.items) {
            key += ' ' + word.text;
        }
    }
    return key;
}

}  // namespace

bool declares_type(const Declaration& call) {
    return key_of(call).starts_with("type ");
}

// A name defined twice within one root file is a mistake, so both are kept to be reported later.
void settle_overrides(std::vector<Declaration>& declarations, const ScriptSources& sources) {
    std::map<std::string, std::size_t> places;
    std::vector<Declaration> settled;
    for (Declaration& call : declarations) {
        const auto [place, fresh] = places.emplace(key_of(call), settled.size());
        if (fresh || settled[place->second].root == call.root) {
            settled.push_back(std::move(call));
        } else if (sources.roots[call.root].reload >
                   sources.roots[settled[place->second].root].reload) {
            settled[place->second] = std::move(call);
        }
    }
    declarations = std::move(settled);
}

}  // namespace takt::frontend
