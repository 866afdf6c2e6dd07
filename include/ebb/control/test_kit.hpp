#pragma once

// Checks adapters against the contract that ebb relies on. It makes real calls, so point it at a
// test account or an emulator. It needs no test framework: expect the findings to be empty.

#include "ebb/control/test_kit/check_cloud.hpp"
#include "ebb/control/test_kit/check_scheduler.hpp"
