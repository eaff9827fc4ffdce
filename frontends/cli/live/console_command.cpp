// console: a client of the bridge.

#include "cli/commands.hpp"
#include "cli/live/console_requests.hpp"
#include "cli/live/socket.hpp"
#include "cli/text_table.hpp"
#include "input/json_parser.hpp"
#include "input/unicode.hpp"

#include <takt/platform.hpp>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>

#include <ostream>
#include <thread>

namespace takt::frontend {
namespace {

/// Compact, with no quotes around a text that stands alone.
std::string shown(const UntypedValue& untyped, bool alone = true) {
    if (untyped.form < UntypedValue::Form::list) {
        return untyped.form == UntypedValue::Form::null ? "null"
               : untyped.form == UntypedValue::Form::string && !alone
                   ? to_json(ValueView::of(untyped.text))
                   : untyped.text;
    }
    std::vector<std::string> parts;
    for (std::size_t i = 0; i != untyped.items.size(); ++i) {
        parts.push_back(untyped.keys.empty()
                            ? shown(untyped.items[i], alone)
                            : untyped.keys[i] + '=' + shown(untyped.items[i], false));
    }
    const std::string text = join(parts, untyped.keys.empty() ? ", " : " ");
    return alone                                      ? text
           : untyped.form == UntypedValue::Form::list ? '[' + text + ']'
                                                      : '{' + text + '}';
}

void print_reply(std::ostream& out, const UntypedValue& reply) {
    TextTable lines;
    TextTable rows;
    for (std::size_t i = 0; i != reply.keys.size(); ++i) {
        const UntypedValue& item = reply.items[i];
        if (reply.keys[i] == "rows" || reply.keys[i] == "systems") {
            for (const UntypedValue& row : item.items) {
                std::ranges::transform(row.items, std::back_inserter(rows.emplace_back()),
                                       [](const UntypedValue& cell) { return shown(cell); });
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
        : socket_{LineSocket::connect(*context_, arguments.socket.value_or(default_socket))},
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
        const bool prompts = platform::is_terminal(platform::StandardStream::input);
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
            const std::string bytes = read_input();
            more = !bytes.empty();
            typed += bytes;
        }
    }

    int finish() {
        wait_until([&] { return !follows_log_; });
        return status_;
    }

private:
    /// Prints what comes, until `done` holds or the run has ended.
    template <class Done>
    void wait_until(const Done& done) {
        const auto keep_running = boost::asio::make_work_guard(*context_);
        for (context_->restart();; context_->run_one()) {
            while (const std::optional<std::string> line = socket_->take_line()) {
                take(*line);
            }
            if (!console_.out.flush() || done() || socket_->has_ended()) {
                return;
            }
        }
    }

    /// The next bytes of standard input, or none if that or the run has ended. A thread waits for
    /// them, so that the log is printed meanwhile. If the run ends first, it is left waiting.
    std::string read_input() {
        const auto input = std::make_shared<std::optional<std::string>>();
        std::thread{[context = context_, input] {
            std::string bytes;
            try {
                bytes =
                    platform::File::inherited("-", platform::StandardStream::input)->read_some();
            } catch (const Error&) {
                // An input that is closed counts as an empty one.
            }
            boost::asio::post(*context, [input, bytes] { *input = bytes; });
        }}.detach();
        wait_until([&] { return input->has_value(); });
        return input->value_or("");
    }

    void take(const std::string& line) {
        const UntypedValue message = parse_json_object(line);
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

    std::shared_ptr<boost::asio::io_context> context_ = std::make_shared<boost::asio::io_context>();
    std::shared_ptr<LineSocket> socket_;
    bool json_;
    const Console& console_;
    int status_ = 0;
    int replies_due_ = 0;
    int receipts_due_ = 0;
    bool last_ok_ = true;
    bool paused_ = false;
    bool follows_log_ = false;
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

}  // namespace takt::frontend
