#include <curl/curl.h>

#include <ebb/examples/gitlab_pool.hpp>
#include <ebb/io/read_trace.hpp>
#include <ebb/io/time_zone.hpp>
#include <pugixml.hpp>
#include <sstream>

/// Calls into every library that the components must bring with them.
int main() {
  std::istringstream csv{
      "name,queued_at,started_at,finished_at\nlint,1700000000,1700000005,1700000065\n"};
  ebb::io::TraceReader reader;
  reader.read(csv, "jobs.csv");
  const bool has_io = std::move(reader).finish().trace.jobs.size() == 1 &&
                      ebb::io::NamedZone::find("Europe/Berlin");
  const bool has_adapters = pugi::xml_document{}.load_string("<a/>") && curl_version() != nullptr;
  const bool has_gitlab = ebb::examples::gitlab_job(1, {.name = "builds"}).labels.size() == 1;
  return has_io && has_adapters && has_gitlab ? 0 : 1;
}
