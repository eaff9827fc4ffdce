#pragma once

namespace takt::detail {

/// Has the signals that end a command remove its temporary files first, and makes a file that grows
/// past its limit an error like a full disk. A signal that is ignored or handled stays so.
void clean_up_on_signals();

/// Removes the temporary files, and ends the process as the signal would have.
void end_by_signal(int signal);

}  // namespace takt::detail
