#pragma once

#include "core/run/scenario/scenario.h"

#include <QStringList>

#include <ctime>
#include <functional>

namespace bouncescope::bench {

/// The CPU time of this thread, or of another clock's owner.
Nanoseconds cpuTime(clockid_t clock = CLOCK_THREAD_CPUTIME_ID);
/// What malloc has handed out and not got back, in every thread.
Bytes heapInUse();

enum class Clock { Cpu, Wall };

/// The median time of one call of each side, by Google Benchmark. The sides take turns, so that a busy
/// spell of the machine falls on all of them.
std::vector<Nanoseconds> timeInTurn(const std::vector<std::function<void()>>& sides,
                                    Clock clock = Clock::Cpu);

/// Runs a program to its end, discards what it prints, and returns its CPU time. Throws if it fails.
Nanoseconds runToEnd(const QString& program, const QStringList& arguments);

Nanoseconds percentileOf(std::vector<Nanoseconds> times, unsigned percent);
Nanoseconds meanOf(const std::vector<Nanoseconds>& times);
double ratioOf(Nanoseconds time, Nanoseconds reference);
/// "1.2 ms / 340 µs"
std::string sidesText(Nanoseconds time, Nanoseconds reference);

Scenario editedScenario(Scenario scenario, const std::vector<Assignment>& settings);
/// `pool-exhausted` in a loop of small requests, which fills the history and the kernel log soon.
Scenario endlessFailures();
/// `wsl2-ls` with a directory so large that listing it takes at least this many requests.
Scenario listingOf(std::uint64_t requests);

} // namespace bouncescope::bench
