#pragma once

namespace saunter {

// From now on SIGTERM and SIGINT ask for a stop, and SIGHUP for a reload. Returns an eventfd that each one writes to.
// If the process is still there 1.5 s after a stop was asked for, or at a second Ctrl-C, it exits with status 0:
// that is as safe as any crash, and bounds the time that stopping takes whatever it is doing.
int catch_signals();

// While it is set, only a second Ctrl-C ends the process in that way.
void postpone_exit(bool postponed);

bool stop_is_asked();
bool take_reload_request();

}  // namespace saunter
