#pragma once

#include <fmt/format.h>

#include <chrono>
#include <iterator>
#include <ostream>

#include "ebb/io/enum_names.hpp"
#include "ebb/sim/happening.hpp"

namespace ebb::io {

/// Writes what happens in a replay as CSV. The stream must outlive it.
class EventLog {
 public:
  explicit EventLog(std::ostream& stream) : stream_{&stream} {
    stream << "time,event,host,job,cpus\n";
  }

  void operator()(const sim::Happening& happening) const {
    fmt::memory_buffer line;
    const auto out = std::back_inserter(line);
    const std::chrono::duration<double> seconds = happening.time.time_since_epoch();
    fmt::format_to(out, "{},{},", seconds.count(), name_of(happening.kind));
    if (happening.host) fmt::format_to(out, "{}", happening.host->id);
    line.push_back(',');
    if (happening.job) fmt::format_to(out, "{}", *happening.job + 1);
    fmt::format_to(out, ",{}\n", to_cpus(happening.cpu));
    stream_->write(line.data(), static_cast<std::streamsize>(line.size()));
  }

 private:
  std::ostream* stream_;
};

}  // namespace ebb::io
