// console: a client of the bridge.

#include "cli/commands.hpp"
#include "cli/live/console_requests.hpp"
#include "cli/live/socket.hpp"
#include "cli/output/text_table.hpp"
#include "input/datum.hpp"
#include "input/unicode.hpp"
#include "state/json_object.hpp"

#include <poll.h>
#include <unistd.h>

#include <ostream>

namespace takt::detail {
namespace {

/// Compact, with no quotes around a text that stands alone.
std::string shown(const Datum& datum, bool alone = true) {
    if (datum.form < Datum::Form::list) {
        return datum.form == Datum::Form::null               ? "null"
               : datum.form == Datum::Form::string && !alone ? to_json(ValueView::of(datum.text))
                                                             : datum.text;
    }
    std::vector<std::string> parts;
    for (std::size_t i = 0; i != datum.items.size(); ++i) {
        parts.push_back(datum.keys.empty() ? shown(datum.items[i], alone)
                                           : datum.keys[i] + '=' + shown(datum.items[i], false));
    }
    const std::string text = join(parts, datum.keys.empty() ? ", " : " ");
    return alone ? text : datum.form == Datum::Form::list ? '[' + text + ']' : '{' + text + '}';
}

void print_reply(std::ostream& out, const Datum& reply) {
    TextTable lines;
    TextTable rows;
    for (std::size_t i = 0; i != reply.keys.size(); ++i) {
        const Datum& item = reply.items[i];
        if (reply.keys[i] == "rows" || reply.keys[i] == "systems") {
            for (const Datum& row : item.items) {
                std::ranges::transform(row.items, std::back_inserter(rows.emplace_back()),
                                       [](const Datum& cell) { return shown(cell); });
            }
        } else if (i > 3 && !shown(item).empty()) {
            lines.push_back({reply.keys[i], shown(item)});
        }
    }
    out << "tick " << reply.text_at("tick")
        << (reply.find("paused")->text == "true" ? ", paused\n" : "\n");
    print_table(out, lines, "  ");
    print_table(out, rows, "  ");
}

class ConsoleSession {
public:
    ConsoleSession(const ConsoleArguments& arguments, const Console& console)
        : socket_{LineSocket::connect(arguments.socket.value_or(default_socket))},
          json_{arguments.json},
          console_{console} {}

    /// False after `quit`.
    bool run(std::string_view line) {
        if (line.empty() || line == "quit" || line == "help") {
            console_.out << (line == "help" ? console_help : "");
            return line != "quit";
        }
        try {
            const std::string request = request_for(line);
            const std::string op = parse_json_object(request).text_at("op");
            socket_->send(request);
            replies_due_ = 1;
            wait_until([&] { return replies_due_ == 0; });
            follows_log_ = follows_log_ || op == "log";
            receipts_due_ += op == "submit" && last_ok_ ? 1 : 0;
            wait_until([&] { return receipts_due_ <= 0 || paused_; });
            if (op == "stop") {
                wait_until(
                    [] { return false; });  // Its files are written by the time that it hangs up.
                return false;
            }
        } catch (const Error& error) {
            fail(error.what());
        }
        if (replies_due_ != 0) {
            fail("the run has ended");
        }
        return !socket_->has_ended();
    }

    void read_commands() {
        const bool prompts = ::isatty(STDIN_FILENO) == 1;
        std::string typed;
        for (bool more = true; more || !typed.empty();) {
            const std::size_t end = typed.find('\n');
            if (end != std::string::npos || !more) {
                if (!run(trimmed(std::string_view{typed}.substr(0, end)))) {
                    follows_log_ = false;
                    return;
                }
                typed.erase(0, end == std::string::npos ? end : end + 1);
                continue;
            }
            console_.out << (prompts ? "takt> " : "");
            wait_until([&] { return has_input_; }, true);
            std::array<char, 4096> bytes;
            const ssize_t count = std::exchange(has_input_, false)
                                      ? ::read(STDIN_FILENO, bytes.data(), bytes.size())
                                      : 0;
            more = count > 0;
            typed.append(bytes.data(), more ? static_cast<std::size_t>(count) : 0);
        }
    }

    int finish() {
        wait_until([&] { return !follows_log_; });
        return status_;
    }

private:
    /// Prints what comes, until `done` holds or the run has ended.
    template <class Done>
    void wait_until(const Done& done, bool reads_input = false) {
        while (console_.out.flush() && !done() && !socket_->has_ended()) {
            std::array<pollfd, 2> waits{
                {{socket_->number(), socket_->wanted(), 0}, {STDIN_FILENO, POLLIN, 0}}};
            ::poll(waits.data(), reads_input ? 2 : 1, -1);
            has_input_ = waits[1].revents != 0;
            socket_->exchange();
            while (const std::optional<std::string> line = socket_->take_line()) {
                take(*line);
            }
        }
    }

    void take(const std::string& line) {
        const Datum message = parse_json_object(line);
        const std::string event = message.text_at("event", "");
        receipts_due_ -= event == "receipt" ? 1 : 0;
        if (event.empty()) {
            replies_due_ = 0;
            last_ok_ = message.find("error") == nullptr;
            paused_ = message.find("paused") != nullptr && message.find("paused")->text == "true";
        }
        if (json_) {
            console_.out << line << '\n';
            status_ = last_ok_ ? status_ : 2;
        } else if (event == "log") {
            console_.out << message.text_at("level") << ": " << message.text_at("text") << '\n';
        } else if (event == "receipt") {
            const std::string reason = message.text_at("reason");
            console_.out << (reason.empty() ? "accepted" : "rejected: " + reason) << '\n';
        } else {
            last_ok_ ? print_reply(console_.out, message) : fail(message.text_at("error"));
        }
    }

    void fail(const std::string& problem) {
        console_.out.flush();
        console_.err << "error: " << problem << '\n';
        status_ = 2;
    }

    std::unique_ptr<LineSocket> socket_;
    bool json_;
    const Console& console_;
    int status_ = 0;
    int replies_due_ = 0;
    int receipts_due_ = 0;
    bool last_ok_ = true;
    bool paused_ = false;
    bool follows_log_ = false;
    bool has_input_ = false;
};

}  // namespace

int run_console(const ConsoleArguments& arguments, const Console& console) {
    if (arguments.words == std::vector<std::string>{"help"}) {
        console.out << console_help;
        return 0;
    }
    ConsoleSession session{arguments, console};
    if (arguments.words.empty()) {
        session.read_commands();
    } else {
        session.run(trimmed(join(arguments.words, " ")));
    }
    return session.finish();
}

}  // namespace takt::detail
