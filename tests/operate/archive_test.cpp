#include "ebb/compose/archive.hpp"

#include <rapidcheck.h>

#include <array>
#include <deque>
#include <limits>
#include <vector>

#include "support.hpp"

namespace ebb::test::archive {

using namespace std::chrono_literals;

struct Everything {
  bool flag = false;
  std::int64_t wide = 0;
  std::uint16_t narrow = 0;
  float single = 0;
  Market market{};
  Time time{};
  Resources resources{};
  std::array<double, 1> array{};
  std::optional<Duration> maybe{};
  std::deque<std::pair<std::string, std::vector<int>>> nested{};

  template <class Archive>
  void archive(Archive& a) {
    a(flag, wide, narrow, single, market, time, resources, array, maybe, nested);
  }
  friend bool operator==(const Everything&, const Everything&) = default;
};

const Everything sample{true,       -2,       300,    1.5F, Market::spot,
                        Time{64ms}, {Cpu{1}}, {-2.0}, 3ms,  {{"ab", {5}}}};

TEST_CASE("the bytes of a value are the same on every machine") {
  using namespace std::string_literals;
  CHECK(to_bytes(sample) ==
        "\x01\x03\xac\x02"
        "\0\0\xc0\x3f"
        "\x01\x80\x01\x02\0\0"
        "\0\0\0\0\0\0\0\xc0"
        "\x01\x06"
        "\x01\x02"
        "ab"
        "\x01\x0a"s);
  CHECK(save_part(sample).layout == "uiufuiiiid[i][t[i]]");
}

TEST_CASE("what is loaded is what was saved") {
  CHECK(rc::check([](std::int64_t wide, float single, double real, bool maybe,
                     const std::deque<std::pair<std::string, std::vector<int>>>& nested) {
    Everything saved{
        .wide = wide, .single = single, .time = never, .array = {real}, .nested = nested};
    if (maybe) saved.maybe = Duration::min();
    Everything loaded = sample;
    RC_ASSERT(from_bytes(to_bytes(saved), loaded));
    RC_ASSERT(loaded == saved);
  }));
}

TEST_CASE("bytes that are not exactly one value change nothing") {
  const std::string bytes = to_bytes(sample);
  Everything value;
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_FALSE(from_bytes(bytes.substr(0, size), value));
  }
  CHECK_FALSE(from_bytes(bytes + '\0', value));
  const std::string too_wide = bytes.substr(0, 2) + "\xff\xff\x7f" + bytes.substr(4);
  CHECK_FALSE(from_bytes(too_wide, value));
  const std::string endless_list = bytes.substr(0, bytes.size() - 2) + "\xff\xff\xff\xff\xff\x7f";
  CHECK_FALSE(from_bytes(endless_list, value));
  CHECK(value == Everything{});
}

TEST_CASE("a history that was loaded evicts as the saved one would") {
  LastRun saved{History<Duration>{4}};
  for (const std::uint64_t key : {1U, 2U, 3U, 4U, 3U, 5U}) saved.record({keys_of(key), 1min});
  LastRun loaded{History<Duration>{4}};
  REQUIRE(restore_part(save_part(saved), loaded));
  for (const std::uint64_t key : {6U, 7U}) {
    saved.record({keys_of(key), 2min});
    loaded.record({keys_of(key), 2min});
  }
  CHECK(to_bytes(loaded) == to_bytes(saved));

  LastRun smaller{History<Duration>{1}};
  REQUIRE(restore_part(save_part(saved), smaller));
  smaller.record({keys_of(8), 3min});
  CHECK(smaller.history.size() == 1);
  CHECK(smaller.predict(keys_of(8), noon).estimate == 3min);
}

}  // namespace ebb::test::archive
