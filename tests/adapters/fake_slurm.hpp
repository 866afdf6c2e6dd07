#pragma once

#include <string>

#include "adapters/support.hpp"
#include "ebb/adapters/slurm.hpp"

namespace ebb::test {

/// squeue and sinfo that print files, in which `@@` ends each cell, and an scontrol that takes
/// notes.
struct FakeSlurm {
  FakeSlurm() {
    for (const char* name : {"squeue", "sinfo"}) {
      scratch.script(name, R"(
        [ -z "$SQUEUE_USERS$SINFO_PARTITION" ] && [ "$SLURM_TIME_FORMAT" = %s ] || exit 0
        for last; do :; done
        exec sed "s/@@/${last##*:}/g" "$0.txt")");
    }
    scratch.script("scontrol", R"(echo "$@" >>scontrol.txt)");
    show_nodes("");
    show_jobs("");
  }

  void show_nodes(const std::string& rows) const { scratch.write("sinfo.txt", rows); }
  void show_jobs(const std::string& rows) const { scratch.write("squeue.txt", rows); }
  [[nodiscard]] std::string orders() const { return scratch.read("scontrol.txt"); }

  [[nodiscard]] adapters::SlurmScheduler scheduler(std::vector<std::string> partitions = {}) const {
    return adapters::SlurmScheduler{{std::move(partitions), scratch.folder}};
  }

  Scratch scratch;
};

}  // namespace ebb::test
