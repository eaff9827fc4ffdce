#pragma once

// The processes that `mpirun` or `srun` started for one command. Without those, there is one.

#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace takt::frontend {

/// Only the thread that joined may use it.
class Communicator {
public:
    struct Message {
        std::size_t from;
        std::string bytes;
    };

    /// This process alone, however it was started.
    Communicator() = default;

    /// Throws `Error` if there are several, and this build has no MPI.
    static Communicator join();

    [[nodiscard]] std::size_t size() const { return size_; }

    /// The leader hands out the work, and alone prints and writes.
    [[nodiscard]] bool leads() const { return rank_ == 0; }

    /// How many ranks share this machine.
    [[nodiscard]] unsigned on_this_machine() const { return local_; }

    /// What each rank gave. All must call it.
    [[nodiscard]] std::vector<std::string> gather(const std::string& own) const;

    void send(std::size_t to, const std::string& bytes) const;

    /// A message that has come, if any has.
    [[nodiscard]] std::optional<Message> poll() const;

    /// Ends every rank at once, if there are several: the others would wait for this one for ever.
    void end_all(int status) const;

private:
    [[nodiscard]] std::optional<Message> receive() const;

    mutable std::deque<Message> early_;  ///< Those that came during a `send`.
    std::size_t rank_ = 0;
    std::size_t size_ = 1;
    unsigned local_ = 1;
};

}  // namespace takt::frontend
