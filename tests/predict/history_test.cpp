#include "ebb/predict/history.hpp"

#include <rapidcheck.h>

#include <map>

#include "support/catch.hpp"

namespace ebb::history_test {

TEST_CASE("a history finds all that it holds, however often identities are replaced") {
  CHECK(rc::check([] {
    const auto bound = *rc::gen::inRange<std::size_t>(1, 40);
    const auto keys = *rc::gen::container<std::vector<std::uint8_t>>(
        300, rc::gen::resize(100, rc::gen::arbitrary<std::uint8_t>()));
    History<int> history{bound};
    std::map<Fingerprint, int> held;
    for (const std::uint8_t number : keys) {
      const Fingerprint key{number};
      RC_ASSERT(++history.touch(key) == ++held[key]);
      const std::size_t offered = held.size();
      std::erase_if(held, [&](const auto& entry) { return !history.find(entry.first); });
      RC_ASSERT(held.size() == std::min(offered, bound));
      RC_ASSERT(history.size() == held.size());
    }
  }));
}

}  // namespace ebb::history_test
