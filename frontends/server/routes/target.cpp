#include "server/routes/target.hpp"

#include "server/reply.hpp"

#include "server/whole_number.hpp"

#include <boost/url/pct_string_view.hpp>

namespace takt::frontend {

std::string percent_decoded(std::string_view text, bool is_in_query) {
    const auto checked = boost::urls::make_pct_string_view(text);
    boost::urls::encoding_opts form;
    form.space_as_plus = is_in_query;
    std::string plain = checked ? checked->decode(form) : "";
    if (!checked || escape_controls(plain) != plain) {
        throw HttpError{
            400, in_quotes(text) + " is not percent-encoded UTF-8 without control characters"};
    }
    return plain;
}

RouteTarget::RouteTarget(std::string_view target) : path_{target.substr(0, target.find('?'))} {
    for (std::string_view rest = target.substr(path_.size()); rest.size() > 1;
         rest.remove_prefix(1 + query_.back().size())) {
        query_.emplace_back(rest.substr(1, rest.find('&', 1) - 1));
    }
    const auto take_after = [&](std::string_view start, const char* mark) {
        if (!path_.starts_with(start)) {
            return std::string{};
        }
        std::string part = path_.substr(start.size(), path_.find('/', start.size()) - start.size());
        path_.replace(start.size(), part.size(), mark);
        return part;
    };
    match_ = take_after("/v1/matches/", "ID");
    seat_ = percent_decoded(take_after("/v1/matches/ID/seats/", "SEAT"), false);
}

void RouteTarget::allow_only(std::string_view forms) const {
    for (const std::string& part : query_) {
        const std::string start = part.substr(0, part.find('=')) + '=';
        const auto has_this_name = [&](const std::string& other) {
            return other.starts_with(start);
        };
        if (start != "numbers=" &&
            (std::ranges::count_if(query_, has_this_name) != 1 || !has_this_name(part) ||
             ('&' + std::string{forms}).find('&' + start) == std::string::npos)) {
            throw HttpError{
                400, "the query here is " + std::string{forms} + ", with each part at most once"};
        }
    }
}

std::optional<std::string> RouteTarget::text(const std::string& name) const {
    for (const std::string_view part : query_) {
        if (part.starts_with(name + '=')) {
            return percent_decoded(part.substr(name.size() + 1), true);
        }
    }
    return std::nullopt;
}

std::optional<std::int64_t> RouteTarget::number(const std::string& name) const {
    const std::optional<std::string> given = text(name);
    const std::optional<std::int64_t> value = whole_number_in(given.value_or(""));
    return given && !value
               ? throw HttpError{400, "the query here is " + name + "=N, with a whole number"}
               : value;
}

bool RouteTarget::flag(const std::string& name) const {
    const std::string given = text(name).value_or("false");
    if (given != "true" && given != "false") {
        throw HttpError{400, "the query here is " + name + "=true or " + name + "=false"};
    }
    return given == "true";
}

std::int64_t RouteTarget::limit(std::int64_t by_default, std::int64_t most) const {
    const std::int64_t given = number("limit").value_or(by_default);
    return given < 1 || given > most
               ? throw HttpError{400, "the limit must be from 1 to " + std::to_string(most)}
               : given;
}

NumberFormat RouteTarget::numbers() const {
    NumberFormat asked = NumberFormat::plain;
    for (const std::string& part : query_) {
        if (part == "numbers=exact") {
            asked = NumberFormat::exact;
        } else if (part.starts_with("numbers=")) {
            throw HttpError{400, "the only choice of numbers is numbers=exact"};
        }
    }
    return asked;
}

}  // namespace takt::frontend
