// The only file that sees MPI. An error in it ends all ranks, which is MPI's default.

#include "experiment/ranks/communicator.hpp"

#include <takt/error.hpp>

#include <cstdlib>

#ifdef TAKT_WITH_MPI
#include <mpi.h>

#include <numeric>
#endif

namespace takt::frontend {
namespace {

/// How many processes a launcher says that it started. Starting MPI is slow, so it waits for this.
long launched_processes() {
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        if (const char* count = std::getenv(name)) {
            return std::strtol(count, nullptr, 10);
        }
    }
    return 1;
}

[[noreturn]] void refuse_to_repeat(const std::string& cause) {
    throw Error{"this is one of " + std::to_string(launched_processes()) + " processes, but " +
                cause + ", so each would do all the work: start one, or give each a --shard"};
}

}  // namespace

#ifdef TAKT_WITH_MPI

Communicator Communicator::join() {
    int started = 0;
    MPI_Initialized(&started);
    if (started == 0 && launched_processes() <= 1) {
        return {};
    }
    if (int provided = 0; started == 0) {
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        // That waits for every rank, so the leader has printed before any other exits.
        std::atexit([] { MPI_Finalize(); });
        if (provided < MPI_THREAD_FUNNELED) {
            throw Error{"this MPI library does not allow a process to have threads"};
        }
    }
    int rank = 0;
    int size = 1;
    int local = 1;
    MPI_Comm machine{};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &local);
    MPI_Comm_free(&machine);
    if (size == 1 && launched_processes() > 1) {
        refuse_to_repeat("MPI does not see the others (try srun --mpi=pmix)");
    }
    Communicator ranks;
    ranks.rank_ = static_cast<std::size_t>(rank);
    ranks.size_ = static_cast<std::size_t>(size);
    ranks.local_ = static_cast<unsigned>(local);
    return ranks;
}

std::vector<std::string> Communicator::gather(const std::string& own) const {
    if (size_ == 1) {
        return {own};
    }
    const auto length = static_cast<int>(own.size());
    std::vector<int> lengths(size_);
    std::vector<int> starts(size_);
    MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
    std::string all(static_cast<std::size_t>(starts.back() + lengths.back()), '\0');
    MPI_Allgatherv(own.data(), length, MPI_BYTE, all.data(), lengths.data(), starts.data(),
                   MPI_BYTE, MPI_COMM_WORLD);
    std::vector<std::string> each;
    for (std::size_t i = 0; i != size_; ++i) {
        each.emplace_back(all.data() + starts[i], static_cast<std::size_t>(lengths[i]));
    }
    return each;
}

// MPI need not buffer anything, so two ranks that send to each other must go on receiving.
void Communicator::send(std::size_t to, const std::string& bytes) const {
    MPI_Request request{};
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(to), 0,
              MPI_COMM_WORLD, &request);
    for (int sent = 0; sent == 0; MPI_Request_get_status(request, &sent, MPI_STATUS_IGNORE)) {
        if (std::optional<Message> message = receive()) {
            early_.push_back(std::move(*message));
        }
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

std::optional<Communicator::Message> Communicator::poll() const {
    if (early_.empty()) {
        return receive();
    }
    Message message = std::move(early_.front());
    early_.pop_front();
    return message;
}

void Communicator::end_all(int status) const {
    if (size_ != 1) {
        MPI_Abort(MPI_COMM_WORLD, status);
    }
}

std::optional<Communicator::Message> Communicator::receive() const {
    int waiting = 0;
    MPI_Status status{};
    if (size_ != 1) {
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
    }
    if (waiting == 0) {
        return std::nullopt;
    }
    int length = 0;
    MPI_Get_count(&status, MPI_BYTE, &length);
    Message message{static_cast<std::size_t>(status.MPI_SOURCE),
                    std::string(static_cast<std::size_t>(length), '\0')};
    MPI_Recv(message.bytes.data(), length, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, &status);
    return message;
}

#else

Communicator Communicator::join() {
    if (launched_processes() > 1) {
        refuse_to_repeat("it was built without MPI");
    }
    return {};
}

std::vector<std::string> Communicator::gather(const std::string& own) const {
    return {own};
}

void Communicator::send(std::size_t to, const std::string& /*bytes*/) const {
    throw Error{"there is no rank " + std::to_string(to)};
}

std::optional<Communicator::Message> Communicator::poll() const {
    return std::nullopt;
}

void Communicator::end_all(int /*status*/) const {}

#endif

}  // namespace takt::frontend
