#include "server/store/store.hpp"

#include "server/tokens.hpp"

#include <takt/text.hpp>

#include <algorithm>
#include <map>

namespace takt::frontend {
namespace {

using StoredRow = Database::Row;

/// The columns that `add_seat_row` reads. Further columns start at `first_extra_column`.
const std::string record_columns =
    "number, id, matches.model, created, revision, owner_hash, owner_subject, is_open, is_private, "
    "has_secret_replay, parameters, started, ended, takeover_after, takeover_bot, rematch, "
    "rematch_of, name, holder, token_hash, bot, player, subject, key_hash";
constexpr int first_extra_column = 24;

/// Each row holds a match and one of its seats. A match's rows come in the order of its seats.
void add_seat_row(MatchRecord& record, const StoredRow& row) {
    if (record.seats.empty()) {
        record = {.number = row.number(0),
                  .id = row.text(1),
                  .model = row.text(2),
                  .created = row.number(3),
                  .seats = {},
                  .revision = row.number(4),
                  .owner_hash = row.text(5),
                  .owner_subject = row.text(6),
                  .is_open = row.number(7) != 0,
                  .is_private = row.number(8) != 0,
                  .has_secret_replay = row.number(9) != 0,
                  .parameters = row.text(10),
                  .started = row.number_or_null(11),
                  .ended = row.number_or_null(12),
                  .takeover_after = row.number(13),
                  .takeover_bot = row.text(14),
                  .rematch = row.text(15),
                  .rematch_of = row.text(16)};
    }
    record.seats.push_back({row.text(17), static_cast<Seat::Holder>(row.number(18)), row.text(19),
                            row.text(20), row.text(21), row.text(22), row.text(23)});
}

/// Returns a query for the records of the matches whose numbers `chosen` selects as `match`.
std::string records_of(const std::string& chosen) {
    return "SELECT " + record_columns + " FROM (" + chosen +
           ") AS chosen JOIN matches ON number = chosen.match JOIN seats ON seats.match = number "
           "ORDER BY number, seat";
}

Database::Visit add_unfinished(std::vector<MatchStore::Unfinished>& found) {
    return [&found](const StoredRow& row) {
        found.push_back({row.text(0), row.text(1), row.number(2), row.number_or_null(3)});
    };
}

template <class T>
T required(std::optional<T> part) {
    return part ? std::move(*part) : throw Error{"the database lacks a part of the match"};
}

}  // namespace

MatchStore::MatchStore(std::unique_ptr<Backend> its_backend, bool pauses_clock)
    : run{std::stoll(random_hex(7), nullptr, 16)},
      backend{std::move(its_backend)},
      clock{*backend, pauses_clock},
      writer{*backend, clock},
      outline_sql_{
          "SELECT number, tick, seat, action_id, length(events) + length(story), length(receipt), "
          "length(chat) "
          "FROM entries WHERE " +
          backend->entries_between() + " ORDER BY number"},
      replay_sql_{"SELECT replay FROM entries WHERE " + backend->entries_between() +
                  " AND part = ?4 ORDER BY number"} {}

// One statement reads one moment of the database, whatever other servers commit meanwhile.
std::optional<StoredMatch> MatchStore::find(const std::string& id) {
    static const std::string sql =
        "SELECT " + record_columns +
        ", rules, run, part, part_size, at_keyframe, over, due, waiting_since, version, last, "
        "CASE WHEN seat = 0 THEN world END, recent FROM matches JOIN standings ON standings.match "
        "= number "
        "JOIN seats ON seats.match = number WHERE id = ?1 ORDER BY seat";
    const auto record = std::make_shared<MatchRecord>();
    std::optional<StoredMatch> found;
    const auto take = [&](const StoredRow& row) {
        add_seat_row(*record, row);
        const auto extra = [&](int column) { return row.number(first_extra_column + column); };
        if (!found) {
            found = {record,
                     {extra(0), extra(1), extra(2), extra(3), static_cast<ReplayEnd>(extra(4)),
                      extra(5) != 0, row.text(first_extra_column + 11),
                      row.number_or_null(first_extra_column + 6), extra(7)},
                     extra(8),
                     extra(9),
                     row.text(first_extra_column + 10)};
        }
    };
    if (escape_controls(id) == id) {
        query(sql.c_str(), take, id);
    }
    return found;
}

std::optional<std::int64_t> MatchStore::version_of(std::int64_t match) {
    std::optional<std::int64_t> version;
    query(
        "SELECT version FROM standings WHERE standings.match = ?1",
        [&](const StoredRow& row) { version = row.number(0); }, match);
    return version;
}

std::vector<EntryOutline> MatchStore::outline(std::int64_t match, std::int64_t after,
                                              std::int64_t last) {
    std::vector<EntryOutline> entries;
    const auto take = [&](const StoredRow& row) {
        entries.push_back({row.number(0), row.number(1), row.number(2), row.text(3),
                           row.number(4) != 0, row.number(5) != 0, row.number(6) != 0});
    };
    if (after != last) {
        query(outline_sql_.c_str(), take, match, after, last);
    }
    return entries;
}

LogEntry MatchStore::entry(std::int64_t match, std::int64_t number) {
    std::optional<LogEntry> found;
    const auto take = [&](const StoredRow& row) {
        found = {.number = number,
                 .tick = row.number(0),
                 .events = row.text(1),
                 .receipt = row.text(2),
                 .chat = row.text(3),
                 .story = row.text(4)};
    };
    query(
        "SELECT tick, events, receipt, chat, story FROM entries WHERE entries.match = ?1 AND "
        "number = ?2",
        take, match, number);
    return required(std::move(found));
}

std::string MatchStore::replay(std::int64_t match, std::int64_t part, std::int64_t last) {
    std::string bytes;
    query(
        replay_sql_.c_str(), [&](const StoredRow& row) { bytes += row.text(0); }, match, 0, last,
        part);
    return bytes;
}

std::string MatchStore::about(std::int64_t rules) {
    std::optional<std::string> found;
    query(
        "SELECT about FROM rules WHERE digest = ?1",
        [&](const StoredRow& row) { found = row.text(0); }, rules);
    return required(std::move(found));
}

std::vector<MatchStore::Unfinished> MatchStore::unfinished() {
    std::vector<Unfinished> found;
    query(
        "SELECT id, matches.model, rules, due FROM listings JOIN matches ON number = "
        "listings.match "
        "JOIN standings ON standings.match = number WHERE audience = ?1 AND state < ?2",
        add_unfinished(found), Blob{admin_audience}, static_cast<int>(MatchState::over));
    return found;
}

std::vector<MatchStore::Unfinished> MatchStore::due_before(std::int64_t time) {
    std::vector<Unfinished> found;
    query(
        "SELECT id, model, rules, due FROM standings JOIN matches ON number = standings.match "
        "WHERE due < ?1",
        add_unfinished(found), time);
    return found;
}

std::vector<std::string> MatchStore::ended_before(std::int64_t time, std::int64_t limit) {
    std::vector<std::string> ids;
    query(
        "SELECT id FROM matches WHERE ended < ?1 ORDER BY ended LIMIT ?2",
        [&](const StoredRow& row) { ids.push_back(row.text(0)); }, time, limit);
    return ids;
}

// Each audience and state is one range of an index, and the page is the newest of their union.
std::vector<MatchRecord> MatchStore::list(const ListQuery& wanted) {
    const auto range_where = [](const std::string& condition) {
        return records_of(
            "SELECT listings.match FROM listings WHERE audience = ?1 AND state = ?2 AND "
            "listings.match < ?3" +
            condition + " ORDER BY listings.match DESC LIMIT ?4");
    };
    static const std::string of_any_model = range_where("");
    static const std::string of_one_model = range_where(" AND model = ?5");
    static const std::string of_token = records_of(
        "SELECT seats.match FROM seats WHERE token_hash = ?1 UNION SELECT number FROM matches "
        "WHERE owner_hash = ?1");

    std::map<std::int64_t, MatchRecord, std::greater<>> found;
    const auto gather = [&](const std::string& sql, const auto&... values) {
        decltype(found) more;
        query(
            sql.c_str(), [&](const StoredRow& row) { add_seat_row(more[row.number(0)], row); },
            values...);
        found.merge(more);
    };
    if (!wanted.token_hash.empty()) {
        gather(of_token, Blob{wanted.token_hash});
        std::erase_if(found, [&](const auto& each) {
            const MatchRecord& match = each.second;
            return match.number >= wanted.below ||
                   match.state() != wanted.state.value_or(match.state()) ||
                   match.model != wanted.model.value_or(match.model);
        });
    }
    for (const std::string& audience : wanted.audiences) {
        for (const MatchState state : {MatchState::open, MatchState::playing, MatchState::over}) {
            if (state != wanted.state.value_or(state) ||
                (audience == public_audience && state != MatchState::open)) {
                continue;
            }
            const int code = static_cast<int>(state);
            wanted.model ? gather(of_one_model, Blob{audience}, code, wanted.below, wanted.limit,
                                  *wanted.model)
                         : gather(of_any_model, Blob{audience}, code, wanted.below, wanted.limit);
        }
    }
    std::vector<MatchRecord> page;
    for (auto each = found.begin(); each != found.end() && std::ssize(page) != wanted.limit;
         ++each) {
        page.push_back(std::move(each->second));
    }
    return page;
}

std::vector<std::pair<std::int64_t, std::string>> MatchStore::results(std::int64_t after,
                                                                      std::int64_t limit) {
    std::vector<std::pair<std::int64_t, std::string>> found;
    query(
        "SELECT place, result FROM results WHERE place > ?1 ORDER BY place LIMIT ?2",
        [&](const StoredRow& row) { found.emplace_back(row.number(0), row.text(1)); }, after,
        limit);
    return found;
}

}  // namespace takt::frontend
