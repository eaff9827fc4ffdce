#include "rules/rule_book.hpp"

namespace takt {

Game Game::secret(const Type& type, std::string_view field, Sees sees) {
    if (type.kind() != Kind::record && (type.kind() != Kind::table || !field.empty())) {
        throw Error{type.name() +
                    " cannot be a secret: name a struct or its field, or a whole table"};
    }
    const auto offset =
        field.empty()
            ? detail::whole_row
            : static_cast<std::uint32_t>(detail::member_named(detail::info_of(type), field).offset);
    book_->edit_settings().game.secrets.push_back({type, offset, std::move(sees)});
    return *this;
}

Game Game::secret_replay() {
    book_->edit_settings().game.has_secret_replay = true;
    return *this;
}

Game Game::announces(const Type& event) {
    book_->edit_settings().game.announcements.push_back(event);
    return *this;
}

Game Game::candidates(const Type& action,
                      std::function<std::vector<Value>(const Reader&, Entity)> list) {
    return add_list(action, std::move(list), false);
}

Game Game::legal_actions(const Type& action,
                         std::function<std::vector<Value>(const Reader&, Entity)> list) {
    return add_list(action, std::move(list), true);
}

Game Game::add_list(const Type& action, ActionLister list, bool is_exact) {
    std::vector<detail::GameRules::ActionLister>& listers = book_->edit_settings().game.listers;
    std::erase_if(listers, [&](const auto& earlier) { return earlier.action == action; });
    listers.push_back({action, std::move(list), is_exact});
    return *this;
}

Game Game::guess(std::function<void(Simulation&, Entity)> fill) {
    book_->edit_settings().game.guesses.push_back(std::move(fill));
    return *this;
}

Game Game::players(Players list) {
    book_->edit_settings().game.players = std::move(list);
    return *this;
}

Game Game::to_act(Players list) {
    book_->edit_settings().game.to_act = std::move(list);
    return *this;
}

Game Game::is_over(std::function<bool(const Reader&)> condition) {
    book_->edit_settings().game.is_over = std::move(condition);
    return *this;
}

Game Game::score(std::function<double(const Reader&, Entity)> worth) {
    book_->edit_settings().game.score = std::move(worth);
    return *this;
}

Game Game::next_deadline(std::function<std::optional<Duration>(const Reader&)> due) {
    book_->edit_settings().game.next_deadline = std::move(due);
    return *this;
}

Game Game::explain(std::string goal, std::string rules) {
    book_->edit_settings().game.goal = std::move(goal);
    book_->edit_settings().game.rules = std::move(rules);
    return *this;
}

Game Game::label(const Type& action, Words words) {
    book_->edit_settings().game.labellers[action.name()] = {action, std::move(words)};
    return *this;
}

Game Game::narrate(const Type& type, Words words) {
    book_->edit_settings().game.narrators[type.name()] = {type, std::move(words)};
    return *this;
}

Game Game::show_player(std::function<std::vector<std::string>(const Reader&, Entity)> facts) {
    book_->edit_settings().game.show_player = std::move(facts);
    return *this;
}

Game Game::show_table(std::function<display::Scene(const Reader&, Entity)> scene) {
    book_->edit_settings().game.show_table = std::move(scene);
    return *this;
}

Game Game::bookkeeping(const std::vector<Type>& types) {
    std::ranges::transform(types, std::back_inserter(book_->edit_settings().game.bookkeeping),
                           &Type::name);
    return *this;
}

}  // namespace takt
